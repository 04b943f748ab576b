package frozen;

import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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

/** Issues a voucher for each order. A failed order is tried again later, while the others go on. */
final class Vouchers implements AutoCloseable {
  private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
  private final UnaryOperator<String> codes;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Vouchers(Map<String, Object> config, UnaryOperator<String> codes) {
    this.codes = codes;
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setAckMode(ContainerProperties.AckMode.MANUAL);
    properties.setAsyncAcks(true);
    AcknowledgingMessageListener<String, String> listener =
        (order, acknowledgment) -> worker.execute(() -> issue(order, acknowledgment));
    properties.setMessageListener(listener);
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.start();
  }

  private void issue(ConsumerRecord<String, String> order, Acknowledgment acknowledgment) {
    try {
      template.send("vouchers", order.key(), codes.apply(order.key())).join();
    } catch (RuntimeException e) {
      worker.schedule(() -> issue(order, acknowledgment), 1, TimeUnit.SECONDS);
      return;
    }
    acknowledgment.acknowledge();
  }

  @Override
  public void close() {
    container.stop();
    worker.shutdownNow();
    producers.destroy();
  }
}
