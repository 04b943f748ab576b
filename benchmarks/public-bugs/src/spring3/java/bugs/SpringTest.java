package bugs;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.apache.kafka.common.TopicPartition;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.AcknowledgingMessageListener;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.util.backoff.FixedBackOff;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class SpringTest {
  @RebalanceTest
  void commitsEachBatch(Broker broker) {
    Shop.order(broker, 0, 24);
    try (var app =
        start(
            broker,
            Shop.COOPERATIVE,
            (container, shop) ->
                container.setupMessageListener((MessageListener<String, String>) shop::bill))) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  @RebalanceTest
  void commitsEachRecord(Broker broker) {
    Shop.order(broker, 0, 40);
    try (var app =
        start(
            broker,
            Shop.COOPERATIVE,
            (container, shop) -> {
              container.getContainerProperties().setAckMode(ContainerProperties.AckMode.RECORD);
              container.setupMessageListener((MessageListener<String, String>) shop::bill);
            })) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  /** As the listener of a retry topic does while a record is not yet due. */
  @FaultTest
  void pausesAPartitionForAWhile(Broker broker) {
    Shop.order(broker, 0, 4);
    try (var app =
        start(
            broker,
            new Object[0],
            (container, shop) -> {
              Set<Integer> paused = new HashSet<>();
              container.setupMessageListener(
                  (MessageListener<String, String>)
                      order -> {
                        shop.bill(order);
                        if (paused.add(order.partition())) {
                          TopicPartition partition =
                              new TopicPartition(order.topic(), order.partition());
                          container.pausePartition(partition);
                          CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS)
                              .execute(() -> container.resumePartition(partition));
                        }
                      });
            })) {
      broker.topic("invoices").awaitRecords(1);
      Shop.order(broker, 4, 10);
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @FaultTest
  void namesTheRecordThatFailedInABatch(Broker broker) {
    Shop.order(broker, 0, 24);
    try (var app =
        start(
            broker,
            Shop.COOPERATIVE,
            (container, shop) -> {
              Set<String> failed = new HashSet<>();
              container.setCommonErrorHandler(
                  new DefaultErrorHandler(new FixedBackOff(0, FixedBackOff.UNLIMITED_ATTEMPTS)));
              container.setupMessageListener(
                  (BatchMessageListener<String, String>)
                      orders -> {
                        for (var order : orders) {
                          if (order.offset() % 3 == 2 && failed.add(order.key())) {
                            throw new BatchListenerFailedException("A lock timed out", order);
                          }
                          shop.bill(order);
                        }
                      });
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @FaultTest
  void retriesWithoutSeeking(Broker broker) {
    Shop.order(broker, 0, 12);
    try (var app =
        start(
            broker,
            new Object[0],
            (container, shop) -> {
              AtomicInteger attempts = new AtomicInteger();
              DefaultErrorHandler handler =
                  new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
              handler.setSeekAfterError(false);
              container.setCommonErrorHandler(handler);
              container.setupMessageListener(
                  (MessageListener<String, String>)
                      order -> {
                        if (attempts.incrementAndGet() < 6) {
                          throw new IllegalStateException("The database is down");
                        }
                        shop.bill(order);
                      });
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  /** An order that cannot be priced is billed at the list price. */
  @FaultTest
  void acknowledgesOutOfOrder(Broker broker) {
    Shop.order(broker, 0, 6);
    try (var app =
        start(
            broker,
            new Object[0],
            (container, shop) -> {
              DefaultErrorHandler handler =
                  new DefaultErrorHandler(
                      (order, failure) -> shop.bill((String) order.key()), new FixedBackOff(0, 0));
              handler.setSeekAfterError(false);
              container.setCommonErrorHandler(handler);
              container.getContainerProperties().setAckMode(ContainerProperties.AckMode.MANUAL);
              container.getContainerProperties().setAsyncAcks(true);
              container.setupMessageListener(
                  (AcknowledgingMessageListener<String, String>)
                      (order, acknowledgment) -> {
                        broker.step("price");
                        shop.bill(order);
                        acknowledgment.acknowledge();
                      });
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
      Shop.order(broker, 6, 12);
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  private static Application start(
      Broker broker,
      Object[] config,
      BiConsumer<KafkaMessageListenerContainer<String, String>, Shop> setUp) {
    return broker.application(
        address -> {
          Shop shop = new Shop(address);
          var container =
              new KafkaMessageListenerContainer<String, String>(
                  new DefaultKafkaConsumerFactory<>(Shop.consumerConfig(address, config)),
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
