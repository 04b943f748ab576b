package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.Broker;
import java.util.List;
import java.util.Map;

/**
 * The broker that a test asks for, on whichever target. Equal declarations ask for the same.
 *
 * @param port the port of node 0, or 0 for any
 */
public record Declaration(
    List<DeclaredTopic> topics,
    Map<String, String> config,
    int nodes,
    int port,
    boolean kafkaDefaults,
    DeclaredSecurity security) {
  public Declaration {
    topics = List.copyOf(topics);
    config = Map.copyOf(config);
  }

  /** A builder of the embedded broker, which checks topics, nodes and port as it takes them. */
  public Broker.Builder toBuilder() {
    Broker.Builder builder = Broker.builder().nodes(nodes).port(port);
    topics.forEach(topic -> builder.topic(topic.name(), topic.partitions(), topic.config()));
    config.forEach(builder::config);
    security.applyTo(builder);
    return kafkaDefaults ? builder.kafkaDefaults() : builder;
  }

  /** A topic that exists from the start. */
  public record DeclaredTopic(String name, int partitions, Map<String, String> config) {
    public DeclaredTopic {
      config = Map.copyOf(config);
    }
  }
}
