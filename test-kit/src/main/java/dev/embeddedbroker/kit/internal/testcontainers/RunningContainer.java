package dev.embeddedbroker.kit.internal.testcontainers;

import dev.embeddedbroker.kit.internal.remote.RemoteCluster;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.remote.Sweeper;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

/** One container of Kafka, and the connection to it. */
final class RunningContainer implements Pool.Resource {
  private static final Duration START_UP = Duration.ofMinutes(3);

  /** Where Testcontainers departs from Kafka's defaults, or from the embedded broker's node id. */
  private static final Map<String, String> RESTORED =
      Map.of(
          "node.id", "0",
          "controller.quorum.voters", "0@localhost:9094",
          "offsets.topic.num.partitions", "50",
          "group.initial.rebalance.delay.ms", "3000");

  private final KafkaContainer container;
  private final RemoteCluster cluster;
  private final Sweeper sweeper;

  private RunningContainer(KafkaContainer container, RemoteCluster cluster) {
    this.container = container;
    this.cluster = cluster;
    this.sweeper = new Sweeper(cluster);
  }

  static RunningContainer start(String image, Map<String, String> config, Skips skips) {
    KafkaContainer container =
        new KafkaContainer(DockerImageName.parse(image).asCompatibleSubstituteFor("apache/kafka"))
            .withStartupTimeout(START_UP);
    RESTORED.forEach((name, value) -> container.withEnv(variable(name), value));
    config.forEach((name, value) -> container.withEnv(variable(name), value));
    RemoteCluster cluster = null;
    try {
      container.start();
      cluster =
          new RemoteCluster(Map.of("bootstrap.servers", container.getBootstrapServers()), skips);
      return new RunningContainer(container, cluster);
    } catch (RuntimeException e) {
      if (cluster != null) {
        cluster.close();
      }
      container.stop();
      throw new IllegalStateException(
          "Kafka did not start from the image "
              + image
              + ", which embeddedbroker.image can change: "
              + e.getMessage(),
          e);
    }
  }

  RemoteCluster cluster() {
    return cluster;
  }

  /** Returns whether the container is as good as new. */
  boolean clean() {
    return sweeper.sweep();
  }

  @Override
  public void stop() {
    try (container) {
      cluster.close();
    }
  }

  /** The image's way to spell a config as an environment variable. */
  private static String variable(String config) {
    return "KAFKA_"
        + config.replace("_", "__").replace("-", "___").replace('.', '_').toUpperCase(Locale.ROOT);
  }
}
