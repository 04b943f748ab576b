package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.util.backoff.FixedBackOff;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class Spring2340Test {
  @FaultTest
  void retriesABatchUntilItsDatabaseIsUp(Broker broker) {
    Shop.order(broker, 0, 8);
    try (var app =
        broker.application(
            address -> {
              Shop shop = new Shop(address);
              AtomicInteger attempts = new AtomicInteger();
              ContainerProperties properties = new ContainerProperties("orders");
              properties.setMessageListener(
                  (BatchMessageListener<String, String>)
                      orders -> {
                        if (attempts.incrementAndGet() < 20) {
                          throw new IllegalStateException("The database is down");
                        }
                        orders.forEach(shop::bill);
                      });
              var container =
                  new KafkaMessageListenerContainer<>(
                      new DefaultKafkaConsumerFactory<>(Shop.consumerConfig(address)), properties);
              container.setCommonErrorHandler(
                  new DefaultErrorHandler(new FixedBackOff(30, FixedBackOff.UNLIMITED_ATTEMPTS)));
              container.start();
              return () -> {
                container.stop();
                shop.close();
              };
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }
}
