package frozen;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchAcknowledgingMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.transaction.KafkaTransactionManager;

/**
 * Writes the taxes for a batch of orders in one transaction. If a rate cannot be had, it keeps what
 * it has done and asks for the rest of the batch again.
 */
final class Taxes implements AutoCloseable {
  private static final long RETRY_MILLIS = 1000;

  private final UnaryOperator<String> rates;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Taxes(Map<String, Object> config, UnaryOperator<String> rates) {
    this.rates = rates;
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    producers.setTransactionIdPrefix("taxes-");
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setAckMode(ContainerProperties.AckMode.MANUAL);
    properties.setTransactionManager(new KafkaTransactionManager<>(producers));
    properties.setMessageListener((BatchAcknowledgingMessageListener<String, String>) this::tax);
    var settings = new HashMap<>(Settings.consumer(config));
    settings.put("isolation.level", "read_committed");
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            settings, new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.start();
  }

  private void tax(List<ConsumerRecord<String, String>> orders, Acknowledgment acknowledgment) {
    for (int index = 0; index < orders.size(); index++) {
      var order = orders.get(index);
      String rate;
      try {
        rate = rates.apply(order.value());
      } catch (IllegalStateException e) {
        acknowledgment.nack(index, RETRY_MILLIS);
        return;
      }
      template.send("taxes", order.key(), rate);
    }
    acknowledgment.acknowledge();
  }

  @Override
  public void close() {
    container.stop();
    producers.destroy();
  }
}
