package bugs;

import akka.actor.ActorSystem;
import akka.kafka.CommitterSettings;
import akka.kafka.ConsumerSettings;
import akka.kafka.Subscriptions;
import akka.kafka.javadsl.Committer;
import akka.kafka.javadsl.Consumer;
import akka.stream.ActorMaterializer;
import akka.stream.javadsl.RestartSource;
import akka.stream.javadsl.Sink;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RetriableCommitFailedException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.StringDeserializer;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class AlpakkaTest {
  @FaultTest
  void commitsInBatches(Broker broker) {
    bill(broker, RangeAssignor.class).assertNoneFor(RetriableCommitFailedException.class);
  }

  @FaultTest
  void rebalancesCooperatively(Broker broker) {
    bill(broker, CooperativeStickyAssignor.class).assertNoneFor(RebalanceInProgressException.class);
  }

  private static Restarts bill(Broker broker, Class<?> assignor) {
    Shop.order(broker, 0, 12);
    Restarts restarts = new Restarts();
    try (var app = broker.application(address -> start(address, assignor, restarts))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
      broker.group(Shop.GROUP).awaitCaughtUp();
    }
    return restarts;
  }

  private static AutoCloseable start(
      Map<String, Object> address, Class<?> assignor, Restarts restarts) {
    Shop shop = new Shop(address);
    ActorSystem system = ActorSystem.create();
    var settings =
        ConsumerSettings.create(system, new StringDeserializer(), new StringDeserializer())
            .withBootstrapServers((String) address.get("bootstrap.servers"))
            .withGroupId(Shop.GROUP)
            .withProperty("auto.offset.reset", "earliest")
            .withProperty("partition.assignment.strategy", assignor.getName());
    RestartSource.onFailuresWithBackoff(
            Duration.ofSeconds(1),
            Duration.ofSeconds(30),
            0.2,
            () ->
                Consumer.committableSource(settings, Subscriptions.topics("orders"))
                    .mapAsync(
                        1,
                        order ->
                            CompletableFuture.runAsync(
                                    () -> shop.bill(order.record()), system.dispatcher())
                                .thenApply(billed -> order.committableOffset()))
                    .via(Committer.flow(CommitterSettings.create(system)))
                    .watchTermination(
                        (control, end) ->
                            end.whenComplete(
                                (done, failure) -> {
                                  if (failure != null) {
                                    restarts.add(failure);
                                  }
                                })))
        .runWith(Sink.ignore(), ActorMaterializer.create(system));
    return () -> {
      system.terminate();
      system.getWhenTerminated().toCompletableFuture().join();
      shop.close();
    };
  }
}
