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
import org.apache.kafka.clients.consumer.RetriableCommitFailedException;
import org.apache.kafka.common.serialization.StringDeserializer;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class AlpakkaTest {
  @FaultTest
  void commitsInBatches(Broker broker) {
    Shop.order(broker, 0, 12);
    Restarts restarts = new Restarts();
    try (var app = broker.application(address -> start(address, restarts))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
      broker.group(Shop.GROUP).awaitCaughtUp();
    }
    restarts.assertNoneFor(RetriableCommitFailedException.class);
  }

  private static AutoCloseable start(Map<String, Object> address, Restarts restarts) {
    Shop shop = new Shop(address);
    ActorSystem system = ActorSystem.create();
    var settings =
        ConsumerSettings.create(system, new StringDeserializer(), new StringDeserializer())
            .withBootstrapServers((String) address.get("bootstrap.servers"))
            .withGroupId(Shop.GROUP)
            .withProperty("auto.offset.reset", "earliest");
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
