package frozen;

import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaHandler;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.messaging.handler.annotation.Payload;

/** Hands each order to a worker, which acknowledges it once its parcel is written. */
@EnableKafka
@KafkaListener(topics = "orders")
final class Packing implements AutoCloseable {
  private final ExecutorService worker = Executors.newSingleThreadExecutor();
  private final KafkaTemplate<String, String> template;

  private Packing(KafkaTemplate<String, String> template) {
    this.template = template;
  }

  static AutoCloseable start(Map<String, Object> config) {
    var producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
    containers.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer()));
    containers.getContainerProperties().setAckMode(ContainerProperties.AckMode.MANUAL);
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(DefaultKafkaProducerFactory.class, () -> producers);
    context.registerBean(
        "kafkaListenerContainerFactory",
        ConcurrentKafkaListenerContainerFactory.class,
        () -> containers);
    context.registerBean(Packing.class, () -> new Packing(new KafkaTemplate<>(producers)));
    context.refresh();
    return context;
  }

  @KafkaHandler
  void take(
      @Payload String item,
      @Header(KafkaHeaders.RECEIVED_KEY) String order,
      Acknowledgment acknowledgment) {
    worker.execute(() -> pack(order, item, acknowledgment));
  }

  private void pack(String order, String item, Acknowledgment acknowledgment) {
    while (!worker.isShutdown()) {
      try {
        template.send("parcels", order, item).get();
        acknowledgment.acknowledge();
        return;
      } catch (ExecutionException | KafkaException e) {
        // A later acknowledgement would cover this order too, so it is tried again first.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }

  @Override
  public void close() {
    worker.shutdownNow();
  }
}
