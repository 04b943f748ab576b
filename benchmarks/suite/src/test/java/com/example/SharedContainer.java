package com.example;

import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

/** One container for the JVM, which Testcontainers removes afterwards. */
public final class SharedContainer {
  private static final KafkaContainer KAFKA =
      new KafkaContainer(
          DockerImageName.parse(System.getProperty("image"))
              .asCompatibleSubstituteFor("apache/kafka"));

  private SharedContainer() {}

  public static String address() {
    KAFKA.start();
    return KAFKA.getBootstrapServers();
  }
}
