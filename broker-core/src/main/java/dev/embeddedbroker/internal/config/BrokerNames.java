package dev.embeddedbroker.internal.config;

import java.util.List;

/** The names that a server.properties may hold beside those of the broker catalog. */
final class BrokerNames {
  private static final String LISTENER = "listener.name.";
  private static final List<String> PER_MECHANISM =
      List.of(
          "sasl.jaas.config",
          "sasl.login.callback.handler.class",
          "sasl.login.class",
          "sasl.server.callback.handler.class",
          "connections.max.reauth.ms");
  private static final List<String> OPEN_PREFIXES =
      List.of("config.providers.", "metrics.context.", "rsm.config.", "rlmm.config.", "zookeeper.");

  /** Read by Kafka's authorizer, read by its quota manager, or left over from older Kafkas. */
  static final List<String> UNLISTED =
      List.of(
          "super.users",
          "allow.everyone.if.no.acl.found",
          "leader.replication.throttled.rate",
          "follower.replication.throttled.rate",
          "replica.alter.log.dirs.io.max.bytes.per.second",
          "broker.id.generation.enable",
          "reserved.broker.max.id",
          "port",
          "inter.broker.protocol.version",
          "log.message.format.version",
          "log.message.downconversion.enable",
          "log.message.timestamp.difference.max.ms",
          "leader.imbalance.per.broker.percentage",
          "offsets.commit.required.acks",
          "controlled.shutdown.max.retries",
          "controlled.shutdown.retry.backoff.ms",
          "control.plane.listener.name");

  private BrokerNames() {}

  static boolean isUnlisted(String name) {
    for (String prefix : OPEN_PREFIXES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return UNLISTED.contains(name) || hasListenerPrefix(name);
  }

  static boolean hasListenerPrefix(String name) {
    return name.startsWith(LISTENER) && name.indexOf('.', LISTENER.length()) > 0;
  }

  /** The name without the prefix of a listener or of a listener's SASL mechanism. */
  static String base(String name) {
    if (!hasListenerPrefix(name)) {
      return name;
    }
    String rest = name.substring(name.indexOf('.', LISTENER.length()) + 1);
    String afterMechanism = rest.substring(rest.indexOf('.') + 1);
    ConfigKey key = Catalog.broker().find(afterMechanism);
    boolean perMechanism =
        PER_MECHANISM.contains(afterMechanism)
            || (key != null && afterMechanism.startsWith("sasl."));
    return perMechanism ? afterMechanism : rest;
  }

  /** The names that give one setting in different units or places, strongest first. */
  static List<String> synonyms(String name) {
    if (hasListenerPrefix(name)) {
      return List.of(name, base(name));
    }
    for (ConfigKey key : Catalog.topic().keys()) {
      if (key.synonyms().contains(name) && !name.equals("log.flush.scheduler.interval.ms")) {
        return key.synonyms();
      }
    }
    return List.of(name);
  }
}
