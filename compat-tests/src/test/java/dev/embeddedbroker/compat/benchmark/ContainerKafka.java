package dev.embeddedbroker.compat.benchmark;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

/** Kafka in Testcontainers. */
final class ContainerKafka implements Contender.Started {
  static final String IMAGE_PROPERTY = "embeddedbroker.image";

  private final KafkaContainer container =
      new KafkaContainer(DockerImageName.parse(image()).asCompatibleSubstituteFor("apache/kafka"));

  ContainerKafka(int partitions) throws ExecutionException, InterruptedException {
    Contender.kafkaSettings()
        .forEach(
            (name, value) ->
                container.withEnv(
                    "KAFKA_" + name.replace('.', '_').toUpperCase(Locale.ROOT), value));
    container.start();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers()))) {
      admin.createTopics(List.of(new NewTopic(Contender.TOPIC, partitions, (short) 1))).all().get();
    }
  }

  static String image() {
    return System.getProperty(IMAGE_PROPERTY, "apache/kafka:4.4.0");
  }

  @Override
  public String bootstrapServers() {
    return container.getBootstrapServers();
  }

  @Override
  public void stop() {
    container.stop();
  }
}
