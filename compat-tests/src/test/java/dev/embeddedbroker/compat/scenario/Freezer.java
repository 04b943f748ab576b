package dev.embeddedbroker.compat.scenario;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;

/**
 * Stops a consumer's network thread, as a hung process would, with no word to the broker. It does
 * so in the one callback that a client makes on that thread: the one for new metadata.
 */
final class Freezer implements AutoCloseable {
  private final CompletableFuture<Void> frozen = new CompletableFuture<>();
  private final CompletableFuture<Void> thawed = new CompletableFuture<>();
  private volatile boolean armed;

  /** The consumer's settings, followed by those given. */
  Object[] settings(Object... more) {
    return Stream.concat(
            Stream.of(
                "interceptor.classes",
                Hook.class.getName(),
                "freezer",
                this,
                "metadata.max.age.ms",
                50),
            Stream.of(more))
        .toArray();
  }

  void freeze() {
    armed = true;
    Scene.get(frozen);
  }

  void thaw() {
    thawed.complete(null);
  }

  @Override
  public void close() {
    thaw();
  }

  /** The part that the consumer instantiates. */
  public static final class Hook
      implements ConsumerInterceptor<String, String>, ClusterResourceListener {
    private Freezer freezer;

    @Override
    public void configure(Map<String, ?> config) {
      freezer = (Freezer) config.get("freezer");
    }

    @Override
    public void onUpdate(ClusterResource cluster) {
      if (freezer.armed) {
        freezer.frozen.complete(null);
        freezer.thawed.join();
      }
    }

    @Override
    public ConsumerRecords<String, String> onConsume(ConsumerRecords<String, String> records) {
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void close() {}
  }
}
