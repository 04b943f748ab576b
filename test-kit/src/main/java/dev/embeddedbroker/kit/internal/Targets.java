package dev.embeddedbroker.kit.internal;

import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.targets.ClusterTarget;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.testcontainers.ContainerTarget;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Turns the user's settings into a target. */
public final class Targets {
  private static final Map<List<String>, Target> OF_THIS_JVM = new ConcurrentHashMap<>();

  private Targets() {}

  /**
   * For a framework that does not tell when its run ends. Testcontainers removes its containers
   * when the JVM does.
   *
   * @param skipClass the name of the exception that the framework takes for a skipped test
   */
  public static Target ofThisJvm(String skipClass) {
    TargetSettings settings = TargetSettings.ofThisJvm();
    return OF_THIS_JVM.computeIfAbsent(
        List.of(
            skipClass,
            settings.target(),
            settings.timeout().toString(),
            String.valueOf(settings.strict())),
        key -> {
          Skips skips =
              new Skips(settings.target(), settings.strict(), reason -> skip(skipClass, reason));
          if (!settings.isEmbedded()) {
            Runtime.getRuntime()
                .addShutdownHook(new Thread(skips::warnIfNoneRan, "embedded-broker-skips"));
          }
          return chosenBy(settings, skips);
        });
  }

  private static RuntimeException skip(String className, String reason) {
    try {
      Class<?> type =
          Class.forName(className, true, Thread.currentThread().getContextClassLoader());
      return (RuntimeException)
          (className.equals(Skips.SCALATEST)
              ? type.getConstructor(String.class, int.class).newInstance(reason, 0)
              : type.getConstructor(String.class).newInstance(reason));
    } catch (ReflectiveOperationException cannotSkip) {
      return new UnsupportedOperationException(reason);
    }
  }

  public static Target chosenBy(
      TargetSettings settings, Function<String, RuntimeException> skipped) {
    return chosenBy(settings, new Skips(settings.target(), settings.strict(), skipped));
  }

  private static Target chosenBy(TargetSettings settings, Skips skips) {
    String name = settings.target();
    Duration timeout = settings.timeout();
    if (name.equalsIgnoreCase("embedded")) {
      return (declaration, tenant) -> declaration.timeout(timeout).start();
    }
    if (name.equalsIgnoreCase("testcontainers")) {
      require(
          name,
          "org.testcontainers.kafka.KafkaContainer",
          "org.testcontainers:testcontainers-kafka");
      requireClients(name);
      return new ContainerTarget(settings.image(), settings.containerConfig(), timeout, skips);
    }
    String bootstrapServers = settings.bootstrapServers();
    requireClients(name);
    return new ClusterTarget(bootstrapServers, settings.clientConfig(), timeout, skips);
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
