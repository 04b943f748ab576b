package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.kafka.CommitterSettings;
import org.apache.pekko.kafka.ConsumerSettings;
import org.apache.pekko.kafka.Subscriptions;
import org.apache.pekko.kafka.javadsl.Committer;
import org.apache.pekko.kafka.javadsl.Consumer;
import org.apache.pekko.stream.RestartSettings;
import org.apache.pekko.stream.javadsl.RestartSource;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class PekkoTest {
  @FaultTest
  void billsAtLeastOnce(Broker broker) {
    Shop.order(broker, 0, 24);
    try (var app = broker.application(address -> start(address, 0))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @FaultTest
  void worksOffABacklog(Broker broker) {
    Shop.order(broker, 0, 24);
    try (var app = broker.application(address -> start(address, 300))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  private static AutoCloseable start(Map<String, Object> address, long pricingMillis) {
    Shop shop = new Shop(address);
    ActorSystem system = ActorSystem.create();
    var settings =
        ConsumerSettings.create(system, new StringDeserializer(), new StringDeserializer())
            .withBootstrapServers((String) address.get("bootstrap.servers"))
            .withGroupId(Shop.GROUP)
            .withProperty("auto.offset.reset", "earliest")
            .withProperty(
                "partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
    RestartSource.onFailuresWithBackoff(
            RestartSettings.create(Duration.ofSeconds(1), Duration.ofSeconds(30), 0.2),
            () ->
                Consumer.committableSource(settings, Subscriptions.topics("orders"))
                    .mapAsync(
                        1,
                        order ->
                            CompletableFuture.runAsync(
                                    () -> {
                                      Shop.work(pricingMillis);
                                      shop.bill(order.record());
                                    },
                                    system.dispatcher())
                                .thenApply(billed -> order.committableOffset()))
                    .via(Committer.flow(CommitterSettings.create(system))))
        .run(system);
    return () -> {
      system.terminate();
      system.getWhenTerminated().toCompletableFuture().join();
      shop.close();
    };
  }
}
