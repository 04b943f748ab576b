package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.internal.cluster.TopicText;
import dev.embeddedbroker.internal.config.ConfigText;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.Declaration.DeclaredTopic;
import dev.embeddedbroker.kit.internal.targets.DeclaredSecurity;
import dev.embeddedbroker.kit.internal.targets.DeclaredSecurity.User;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the annotation. */
public final class Declarations {
  private Declarations() {}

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
        security(annotation));
  }

  private static DeclaredTopic topic(String text, int partitions) {
    TopicText topic = TopicText.parse(text, partitions);
    return new DeclaredTopic(topic.name(), topic.partitions(), Map.of());
  }

  private static DeclaredSecurity security(EmbeddedBroker annotation) {
    return new DeclaredSecurity(
        annotation.tls(),
        annotation.mutualTls(),
        List.of(annotation.sasl()),
        Stream.of(annotation.users()).map(User::parse).toList(),
        annotation.enforceAcls(),
        List.of(annotation.superUsers()));
  }
}
