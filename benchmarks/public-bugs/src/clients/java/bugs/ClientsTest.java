package bugs;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class ClientsTest {
  @RebalanceTest
  void commitsAutomatically(Broker broker) {
    Shop.order(broker, 0, 24);
    try (var app = start(broker, true, consumer -> consumer.subscribe(List.of("orders")))) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  @FaultTest
  void assignsItselfAndCommits(Broker broker) {
    Shop.order(broker, 0, 6);
    try (var app =
        start(
            broker,
            false,
            consumer ->
                consumer.assign(
                    List.of(new TopicPartition("orders", 0), new TopicPartition("orders", 1))))) {
      broker.group(Shop.GROUP).awaitCaughtUp();
      Shop.order(broker, 6, 12);
      broker.flow("orders", "invoices").assertAtLeastOnce();
      broker.group(Shop.GROUP).awaitCaughtUp();
    }
  }

  private static Application start(
      Broker broker,
      boolean automatic,
      java.util.function.Consumer<KafkaConsumer<String, String>> join) {
    return broker.application(
        address -> {
          AtomicBoolean running = new AtomicBoolean(true);
          Thread loop =
              new Thread(
                  () -> {
                    try (Shop shop = new Shop(address);
                        var consumer =
                            new KafkaConsumer<String, String>(
                                Shop.consumerConfig(address, "enable.auto.commit", automatic))) {
                      join.accept(consumer);
                      while (running.get()) {
                        consumer.poll(Duration.ofSeconds(1)).forEach(shop::bill);
                        if (!automatic) {
                          consumer.commitAsync();
                        }
                      }
                    }
                  });
          loop.start();
          return () -> {
            running.set(false);
            loop.join();
          };
        });
  }
}
