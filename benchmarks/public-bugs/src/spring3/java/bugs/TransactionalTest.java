package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.Map;
import java.util.UUID;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultAfterRollbackProcessor;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.transaction.KafkaTransactionManager;
import org.springframework.util.backoff.FixedBackOff;

/**
 * Fails on release 4.2.1 with "cut-off:121s after end-transaction#1". The container takes a commit
 * that timed out for one that failed, seeks back, and writes again. We found no public report.
 */
@EmbeddedBroker(topics = {"orders:2", "invoices"})
class TransactionalTest {
  @FaultTest
  void billsEachOrderOnce(Broker broker) {
    Shop.order(broker, 0, 6);
    try (var app = broker.application(TransactionalTest::start)) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  private static AutoCloseable start(Map<String, Object> address) {
    var producers = new DefaultKafkaProducerFactory<String, String>(Shop.producerConfig(address));
    producers.setTransactionIdPrefix("billing-" + UUID.randomUUID());
    var template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setKafkaAwareTransactionManager(new KafkaTransactionManager<>(producers));
    properties.setMessageListener(
        (MessageListener<String, String>) order -> template.send("invoices", order.key(), "bill"));
    var container =
        new KafkaMessageListenerContainer<String, String>(
            new DefaultKafkaConsumerFactory<>(
                Shop.consumerConfig(address, "isolation.level", "read_committed")),
            properties);
    // The default processor would skip an order after ten attempts.
    container.setAfterRollbackProcessor(
        new DefaultAfterRollbackProcessor<>(
            new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS)));
    container.start();
    return () -> {
      container.stop();
      producers.destroy();
    };
  }
}
