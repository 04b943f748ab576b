package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.apache.kafka.common.TopicPartition;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.util.backoff.FixedBackOff;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class SpringTest {
  @FaultTest
  void retriesABatch(Broker broker) {
    Shop.order(broker, 0, 8);
    try (var app =
        start(
            broker,
            (container, shop) -> {
              AtomicInteger attempts = new AtomicInteger();
              container.setCommonErrorHandler(
                  new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS)));
              container.setupMessageListener(
                  (BatchMessageListener<String, String>)
                      orders -> {
                        if (attempts.incrementAndGet() < 20) {
                          throw new IllegalStateException("The database is down");
                        }
                        orders.forEach(shop::bill);
                      });
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @FaultTest
  void commitsAsynchronously(Broker broker) {
    Shop.order(broker, 0, 8);
    List<Long> committed = new CopyOnWriteArrayList<>();
    TopicPartition first = new TopicPartition("orders", 0);
    try (var app =
        start(
            broker,
            (container, shop) -> {
              ContainerProperties properties = container.getContainerProperties();
              properties.setAckMode(ContainerProperties.AckMode.RECORD);
              properties.setSyncCommits(false);
              properties.setCommitCallback(
                  (offsets, failure) -> {
                    if (failure == null && offsets.containsKey(first)) {
                      committed.add(offsets.get(first).offset());
                    }
                  });
              container.setupMessageListener((MessageListener<String, String>) shop::bill);
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
    assertEquals(committed.stream().sorted().toList(), committed, "A commit went back");
  }

  private static Application start(
      Broker broker, BiConsumer<KafkaMessageListenerContainer<String, String>, Shop> setUp) {
    return broker.application(
        address -> {
          Shop shop = new Shop(address);
          var container =
              new KafkaMessageListenerContainer<String, String>(
                  new DefaultKafkaConsumerFactory<>(Shop.consumerConfig(address)),
                  new ContainerProperties("orders"));
          // The default handler would skip an order after ten attempts.
          container.setCommonErrorHandler(
              new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS)));
          setUp.accept(container, shop);
          container.start();
          return () -> {
            container.stop();
            shop.close();
          };
        });
  }
}
