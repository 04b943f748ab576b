package dev.embeddedbroker.junit.internal.targets;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.value.ConfigText;
import dev.embeddedbroker.internal.value.TopicText;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Arrays;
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

  public static Declaration of(EmbeddedBroker annotation) {
    if (annotation.partitions() < 1) {
      throw new IllegalArgumentException(
          "A topic needs at least 1 partition, not " + annotation.partitions());
    }
    return new Declaration(
        Arrays.stream(annotation.topics())
            .map(text -> topic(text, annotation.partitions()))
            .toList(),
        ConfigText.parse(annotation.config()),
        annotation.nodes(),
        0,
        annotation.kafkaDefaults(),
        DeclaredSecurity.of(annotation));
  }

  /** A builder of the embedded broker, which checks topics, nodes and port as it takes them. */
  public Broker.Builder toBuilder() {
    Broker.Builder builder = Broker.builder().nodes(nodes).port(port);
    topics.forEach(topic -> builder.topic(topic.name(), topic.partitions(), topic.config()));
    config.forEach(builder::config);
    security.applyTo(builder);
    return kafkaDefaults ? builder.kafkaDefaults() : builder;
  }

  private static DeclaredTopic topic(String text, int partitions) {
    TopicText topic = TopicText.parse(text, partitions);
    return new DeclaredTopic(topic.name(), topic.partitions(), Map.of());
  }

  /** A topic that exists from the start. */
  public record DeclaredTopic(String name, int partitions, Map<String, String> config) {
    public DeclaredTopic {
      config = Map.copyOf(config);
    }
  }
}
