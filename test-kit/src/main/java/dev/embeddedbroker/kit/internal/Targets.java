package dev.embeddedbroker.kit.internal;

import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.targets.ClusterTarget;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.testcontainers.ContainerTarget;
import java.util.function.Function;

/** Turns the user's settings into a target. */
public final class Targets {
  private Targets() {}

  public static Target chosenBy(
      TargetSettings settings, Function<String, RuntimeException> skipped) {
    String name = settings.target();
    Skips skips = new Skips(name, settings.strict(), skipped);
    if (name.equalsIgnoreCase("embedded")) {
      return (declaration, tenant) -> declaration.toBuilder().start();
    }
    if (name.equalsIgnoreCase("testcontainers")) {
      require(
          name,
          "org.testcontainers.kafka.KafkaContainer",
          "org.testcontainers:testcontainers-kafka");
      requireClients(name);
      return new ContainerTarget(settings.image(), settings.containerConfig(), skips);
    }
    String bootstrapServers = settings.bootstrapServers();
    requireClients(name);
    return new ClusterTarget(bootstrapServers, settings.clientConfig(), skips);
  }

  private static void requireClients(String target) {
    require(target, "org.apache.kafka.clients.admin.Admin", "org.apache.kafka:kafka-clients");
  }

  private static void require(String target, String className, String artifact) {
    try {
      Class.forName(className, false, Targets.class.getClassLoader());
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      throw new SetupException(
          "embeddedbroker.target is " + target + ", which needs the test dependency " + artifact,
          e);
    }
  }
}
