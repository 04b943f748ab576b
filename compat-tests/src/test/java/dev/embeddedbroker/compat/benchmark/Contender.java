package dev.embeddedbroker.compat.benchmark;

import dev.embeddedbroker.Broker;
import java.util.Map;
import java.util.TreeMap;

/** A way to get a broker with one topic. Like {@link Agent}, it must have no lambda in it. */
enum Contender {
  EMBEDDED,
  EMBEDDED_WITH_CONFIG,
  EMBEDDED_WITH_REGISTRY,
  EMBEDDED_WITH_GROUP_TIMERS,
  SPRING,
  CONTAINER;

  static final String TOPIC = "orders";

  Started start(int partitions) throws Exception {
    if (this == SPRING) {
      return new SpringKafka(partitions);
    }
    if (this == CONTAINER) {
      return new ContainerKafka(partitions);
    }
    Broker.Builder builder = Broker.builder().topic(TOPIC, partitions);
    if (this == EMBEDDED_WITH_CONFIG) {
      builder.config("auto.create.topics.enable", "false");
    }
    if (this == EMBEDDED_WITH_GROUP_TIMERS) {
      builder.config("group.consumer.min.heartbeat.interval.ms", 100);
    }
    if (this == EMBEDDED_WITH_REGISTRY) {
      builder.schemaRegistry();
    }
    return new Embedded(builder.start());
  }

  /** The settings that take the waits out of Kafka, and the work out of its start and stop. */
  static Map<String, String> kafkaSettings() {
    Map<String, String> settings = new TreeMap<>();
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.coordinator.append.linger.ms", "0");
    settings.put("group.consumer.assignment.interval.ms", "0");
    settings.put("group.consumer.min.heartbeat.interval.ms", "100");
    settings.put("group.consumer.heartbeat.interval.ms", "100");
    settings.put("controlled.shutdown.enable", "false");
    settings.put("log.cleaner.dedupe.buffer.size", "2097152");
    return settings;
  }

  /** A broker that clients can connect to. */
  interface Started {
    String bootstrapServers() throws Exception;

    void stop() throws Exception;
  }

  private record Embedded(Broker broker) implements Started {
    @Override
    public String bootstrapServers() {
      return broker.bootstrapServers();
    }

    @Override
    public void stop() {
      broker.close();
    }
  }
}
