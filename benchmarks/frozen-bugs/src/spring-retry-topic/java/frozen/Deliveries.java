package frozen;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.EnableKafkaRetryTopic;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Books a courier for each order. A failed order goes through retry topics to a dead letter. */
@EnableKafkaRetryTopic
final class Deliveries {
  private final KafkaTemplate<String, String> template;
  private final UnaryOperator<String> courier;

  private Deliveries(KafkaTemplate<String, String> template, UnaryOperator<String> courier) {
    this.template = template;
    this.courier = courier;
  }

  static AutoCloseable start(Map<String, Object> config, UnaryOperator<String> courier) {
    var producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    var template = new KafkaTemplate<>(producers);
    var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
    containers.setConsumerFactory(
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer()));
    var context = new AnnotationConfigApplicationContext();
    context.registerBean(DefaultKafkaProducerFactory.class, () -> producers);
    context.registerBean("kafkaTemplate", KafkaTemplate.class, () -> template);
    context.registerBean(ThreadPoolTaskScheduler.class);
    context.registerBean(
        "kafkaListenerContainerFactory",
        ConcurrentKafkaListenerContainerFactory.class,
        () -> containers);
    context.registerBean(Deliveries.class, () -> new Deliveries(template, courier));
    context.refresh();
    return context;
  }

  @RetryableTopic
  @KafkaListener(topics = "orders", groupId = "deliveries")
  void book(ConsumerRecord<String, String> order) {
    template.send("deliveries", order.key(), courier.apply(order.key())).completable().join();
  }
}
