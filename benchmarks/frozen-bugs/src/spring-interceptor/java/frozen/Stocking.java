package frozen;

import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.AcknowledgingMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;

/** Looks up the stock of each order's item. It refuses a failed order, to get it again. */
final class Stocking implements AutoCloseable {
  private static final long RETRY_MILLIS = 1000;

  private final UnaryOperator<String> inventory;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Stocking(Map<String, Object> config, UnaryOperator<String> inventory) {
    this.inventory = inventory;
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setAckMode(ContainerProperties.AckMode.MANUAL);
    AcknowledgingMessageListener<String, String> listener = this::lookUp;
    properties.setMessageListener(listener);
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.setRecordInterceptor(Stocking::normalize);
    container.start();
  }

  /** The inventory knows its items only in upper case. */
  private static ConsumerRecord<String, String> normalize(ConsumerRecord<String, String> order) {
    var item = order.value().toUpperCase(Locale.ROOT);
    return new ConsumerRecord<>(
        order.topic(), order.partition(), order.offset(), order.key(), item);
  }

  private void lookUp(ConsumerRecord<String, String> order, Acknowledgment acknowledgment) {
    try {
      template.send("stock", order.key(), inventory.apply(order.value())).completable().join();
    } catch (RuntimeException e) {
      acknowledgment.nack(RETRY_MILLIS);
      return;
    }
    acknowledgment.acknowledge();
  }

  @Override
  public void close() {
    container.stop();
    producers.destroy();
  }
}
