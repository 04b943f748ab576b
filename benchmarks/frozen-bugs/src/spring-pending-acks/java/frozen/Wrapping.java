package frozen;

import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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

/** Has four orders wrapped at a time, and acknowledges each when its parcel is written. */
final class Wrapping implements AutoCloseable {
  private final ScheduledExecutorService workers = Executors.newScheduledThreadPool(4);
  private final Consumer<String> wrapper;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Wrapping(Map<String, Object> config, Consumer<String> wrapper) {
    this.wrapper = wrapper;
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setAckMode(ContainerProperties.AckMode.MANUAL);
    properties.setAsyncAcks(true);
    AcknowledgingMessageListener<String, String> listener =
        (order, acknowledgment) -> workers.execute(() -> wrap(order, acknowledgment));
    properties.setMessageListener(listener);
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.start();
  }

  private void wrap(ConsumerRecord<String, String> order, Acknowledgment acknowledgment) {
    try {
      wrapper.accept(order.key());
      template.send("parcels", order.key(), "parcel of " + order.value()).join();
    } catch (RuntimeException e) {
      workers.schedule(() -> wrap(order, acknowledgment), 1, TimeUnit.SECONDS);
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
