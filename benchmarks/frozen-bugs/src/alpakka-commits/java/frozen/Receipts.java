package frozen;

import akka.actor.ActorSystem;
import akka.kafka.CommitterSettings;
import akka.kafka.ConsumerMessage.CommittableMessage;
import akka.kafka.ConsumerMessage.CommittableOffset;
import akka.kafka.ConsumerSettings;
import akka.kafka.ProducerMessage;
import akka.kafka.ProducerSettings;
import akka.kafka.Subscriptions;
import akka.kafka.javadsl.Committer;
import akka.kafka.javadsl.Consumer;
import akka.kafka.javadsl.Producer;
import akka.stream.ActorMaterializer;
import akka.stream.javadsl.RestartSource;
import akka.stream.javadsl.Sink;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes a receipt for each order. It commits after the write, and restarts on an error. */
final class Receipts implements AutoCloseable {
  private final ActorSystem system = ActorSystem.create("receipts");

  Receipts(Map<String, Object> config) {
    ConsumerSettings<String, String> reading =
        ConsumerSettings.create(system, new StringDeserializer(), new StringDeserializer())
            .withBootstrapServers(Settings.address(config))
            .withGroupId("billing")
            .withProperty("auto.offset.reset", "earliest");
    ProducerSettings<String, String> writing =
        ProducerSettings.create(system, new StringSerializer(), new StringSerializer())
            .withBootstrapServers(Settings.address(config))
            .withProperty("acks", "all");
    RestartSource.onFailuresWithBackoff(
            Duration.ofSeconds(3),
            Duration.ofSeconds(30),
            0.2,
            () ->
                Consumer.committableSource(reading, Subscriptions.topics("orders"))
                    .map(Receipts::receipt)
                    .via(Producer.flexiFlow(writing))
                    .map(written -> written.passThrough())
                    .via(Committer.flow(CommitterSettings.create(system))))
        .runWith(Sink.ignore(), ActorMaterializer.create(system));
  }

  private static ProducerMessage.Envelope<String, String, CommittableOffset> receipt(
      CommittableMessage<String, String> order) {
    var receipt =
        new ProducerRecord<>(
            "receipts", order.record().key(), "receipt for " + order.record().value());
    return ProducerMessage.single(receipt, order.committableOffset());
  }

  @Override
  public void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
