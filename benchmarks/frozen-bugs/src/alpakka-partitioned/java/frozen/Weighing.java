package frozen;

import akka.actor.ActorSystem;
import akka.kafka.ConsumerMessage.CommittableMessage;
import akka.kafka.ConsumerMessage.CommittableOffset;
import akka.kafka.ConsumerSettings;
import akka.kafka.ProducerMessage;
import akka.kafka.ProducerSettings;
import akka.kafka.Subscriptions;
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

/** Weighs each order, with a source for each partition. It restarts on an error. */
final class Weighing implements AutoCloseable {
  private static final int MAX_PARTITIONS = 100;

  private final ActorSystem system = ActorSystem.create("weighing");

  Weighing(Map<String, Object> config) {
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
                Consumer.committablePartitionedSource(reading, Subscriptions.topics("orders"))
                    .flatMapMerge(MAX_PARTITIONS, partition -> partition.second())
                    .map(Weighing::weight)
                    .via(Producer.flow(writing))
                    .mapAsync(1, written -> written.message().passThrough().commitJavadsl()))
        .runWith(Sink.ignore(), ActorMaterializer.create(system));
  }

  private static ProducerMessage.Message<String, String, CommittableOffset> weight(
      CommittableMessage<String, String> order) {
    var weight =
        new ProducerRecord<>("weights", order.record().key(), "250 g of " + order.record().value());
    return new ProducerMessage.Message<>(weight, order.committableOffset());
  }

  @Override
  public void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
