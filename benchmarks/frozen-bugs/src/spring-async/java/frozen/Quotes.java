package frozen;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/** Asks a carrier for a quote on each order, many at once. A failed order is tried again. */
@EnableKafka
final class Quotes implements AutoCloseable {
  private final ExecutorService workers = Executors.newFixedThreadPool(4);
  private final UnaryOperator<String> carrier;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;

  private Quotes(Map<String, Object> config, UnaryOperator<String> carrier) {
    this.carrier = carrier;
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    template = new KafkaTemplate<>(producers);
  }

  static AutoCloseable start(Map<String, Object> config, UnaryOperator<String> carrier) {
    var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
    containers.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer()));
    containers.setCommonErrorHandler(new DefaultErrorHandler(new FixedBackOff()));
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(
        "kafkaListenerContainerFactory",
        ConcurrentKafkaListenerContainerFactory.class,
        () -> containers);
    context.registerBean(Quotes.class, () -> new Quotes(config, carrier));
    context.refresh();
    return context;
  }

  @KafkaListener(topics = "orders")
  CompletableFuture<Void> quote(ConsumerRecord<String, String> order) {
    return CompletableFuture.supplyAsync(() -> carrier.apply(order.key()), workers)
        .thenCompose(price -> template.send("quotes", order.key(), price))
        .thenApply(sent -> null);
  }

  @Override
  public void close() {
    workers.shutdownNow();
    producers.destroy();
  }
}
