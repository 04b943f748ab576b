package frozen;

import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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

/** Reserves the items of many orders at once, and acknowledges each order when it is done. */
final class Warehouse implements AutoCloseable {
  private final ScheduledExecutorService workers = Executors.newScheduledThreadPool(4);
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Warehouse(Map<String, Object> config) {
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setAckMode(ContainerProperties.AckMode.MANUAL);
    properties.setAsyncAcks(true);
    properties.setMessageListener((AcknowledgingMessageListener<String, String>) this::reserve);
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.start();
  }

  /** An order's value is its number of items, and each takes a second. */
  private void reserve(ConsumerRecord<String, String> order, Acknowledgment acknowledgment) {
    workers.schedule(
        () -> confirm(order, acknowledgment), Long.parseLong(order.value()), TimeUnit.SECONDS);
  }

  private void confirm(ConsumerRecord<String, String> order, Acknowledgment acknowledgment) {
    try {
      template.send("reservations", order.key(), order.value()).join();
    } catch (RuntimeException e) {
      reserve(order, acknowledgment);
      return;
    }
    acknowledgment.acknowledge();
  }

  @Override
  public void close() {
    container.stop();
    workers.shutdownNow();
    producers.destroy();
  }
}
