package frozen;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.transaction.KafkaTransactionManager;

/** Looks up what each order of a batch cost, and writes their refunds in one transaction. */
@EnableKafka
final class Refunds {
  private final KafkaTemplate<String, String> template;
  private final UnaryOperator<String> prices;

  private Refunds(KafkaTemplate<String, String> template, UnaryOperator<String> prices) {
    this.template = template;
    this.prices = prices;
  }

  static AutoCloseable start(Map<String, Object> config, UnaryOperator<String> prices) {
    var producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    producers.setTransactionIdPrefix("refunds-");
    var settings = new HashMap<>(Settings.consumer(config));
    settings.put("isolation.level", "read_committed");
    var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
    containers.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            settings, new StringDeserializer(), new StringDeserializer()));
    containers
        .getContainerProperties()
        .setKafkaAwareTransactionManager(new KafkaTransactionManager<>(producers));
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(DefaultKafkaProducerFactory.class, () -> producers);
    context.registerBean(
        "kafkaListenerContainerFactory",
        ConcurrentKafkaListenerContainerFactory.class,
        () -> containers);
    context.registerBean(Refunds.class, () -> new Refunds(new KafkaTemplate<>(producers), prices));
    context.refresh();
    return context;
  }

  @KafkaListener(topics = "orders", batch = "true")
  void refund(ConsumerRecords<String, String> orders) {
    for (var order : orders) {
      template.send("refunds", order.key(), prices.apply(order.value()));
    }
  }
}
