package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What Kafka asks of broker configs. */
final class BrokerRules {
  private BrokerRules() {}

  /** The rules that tie several configs together. */
  static void checkTogether(Map<String, String> values) {
    Layers layers = new Layers(List.of(new Layers.Layer(ConfigSource.START, values)));
    Settings broker = layers::brokerValue;
    GroupRules.checkDefaults(broker);
    for (String override :
        ConfigValues.items(broker.getString("max.connections.per.ip.overrides"))) {
      if (!override.matches("(localhost|[\\d.]+|[\\p{XDigit}:]+)\\s*:\\s*\\d{1,9}")) {
        throw ConfigValues.invalid(
            "max.connections.per.ip.overrides must list address:count, not " + override);
      }
    }
    requireOrder(broker, "group.min.session.timeout.ms", "group.max.session.timeout.ms");
    requireOrder(broker, "log.cleaner.min.compaction.lag.ms", "log.cleaner.max.compaction.lag.ms");
    requireOrder(
        broker, "transaction.state.log.min.isr", "transaction.state.log.replication.factor");
    if ("0".equals(layers.inherited(Catalog.topic().get("retention.ms")).value())) {
      throw ConfigValues.invalid(
          "requirement failed: log.retention.ms must be unlimited (-1) or, greater than or equal to 1");
    }
    String roll = layers.inherited(Catalog.topic().get("segment.ms")).value();
    if (roll != null && Long.parseLong(roll.trim()) < 1) {
      throw ConfigValues.invalid(
          "requirement failed: log.roll.ms must be greater than or equal to 1");
    }
  }

  /** Kafka calls every fault in an alteration of broker configs an invalid request. */
  static void checkAltered(String resource, Map<String, String> own, Map<String, String> atStart) {
    try {
      refuseAny(
          own,
          name -> Catalog.broker().find(name) != null && !has(name, ConfigKey.Flag.DYNAMIC),
          "Cannot update these configs dynamically");
      refuseAny(
          own,
          name -> has(name, ConfigKey.Flag.PER_LISTENER),
          "These security configs can be dynamically updated only per-listener using the listener prefix");
      own.forEach(BrokerRules::checkValue);
      if (resource.equals(Configs.CLUSTER_DEFAULT)) {
        refuseAny(
            own,
            BrokerRules::isPerNode,
            "Cannot update these configs at default cluster level, broker id must be specified");
      }
      Map<String, String> merged = new HashMap<>(atStart);
      merged.putAll(own);
      checkTogether(merged);
    } catch (Refusal refusal) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, refusal.getMessage());
    }
  }

  /** Kafka resizes a pool by at most a factor of two at a time. */
  static void checkThreadCounts(Map<String, String> own, Settings current) {
    for (String name :
        List.of(
            "num.io.threads",
            "num.network.threads",
            "num.replica.fetchers",
            "num.recovery.threads.per.data.dir",
            "background.threads",
            "log.cleaner.threads")) {
      String wanted = own.get(name);
      int now = current.getInt(name);
      int count = wanted == null ? now : Integer.parseInt(wanted.strip());
      if (count < now / 2 || count > now * 2) {
        String bound =
            (count < now ? "at least half" : "greater than double") + " the current value ";
        String reason =
            name.equals("log.cleaner.threads")
                ? "Log cleaner threads cannot be "
                    + (count < now ? "reduced to less than half" : "increased to more than double")
                    + " the current value "
                    + now
                : "Dynamic thread count update validation failed for "
                    + name
                    + "="
                    + count
                    + ", value should "
                    + (count < now ? "be " : "not be ")
                    + bound
                    + now;
        // Put together here, since shading would rewrite a literal.
        String kafkas = String.join(".", "org", "apache", "kafka.common.config.ConfigException");
        throw new Refusal(
            ErrorCode.INVALID_REQUEST,
            "Invalid value "
                + kafkas
                + ": "
                + reason
                + " for configuration Invalid dynamic configuration");
      }
    }
  }

  static void checkValue(String name, String value) {
    ConfigKey key = Catalog.broker().find(BrokerNames.base(name));
    if (key != null) {
      ConfigValues.check(key, value);
    } else if (isReplicationThrottle(name)) {
      ConfigValues.check(
          new ConfigKey(name, ConfigType.LONG, null, "[0,...]", Set.of(), List.of()), value);
    }
  }

  /** These may be altered, but Kafka's table of broker configs does not list them. */
  static boolean isReplicationThrottle(String name) {
    return name.equals("leader.replication.throttled.rate")
        || name.equals("follower.replication.throttled.rate")
        || name.equals("replica.alter.log.dirs.io.max.bytes.per.second");
  }

  private static boolean isPerNode(String name) {
    return BrokerNames.hasListenerPrefix(name)
        ? !Set.of("max.connections", "max.connection.creation.rate", "num.network.threads")
            .contains(BrokerNames.base(name))
        : has(name, ConfigKey.Flag.PER_NODE);
  }

  private static boolean has(String name, ConfigKey.Flag flag) {
    ConfigKey key = Catalog.broker().find(name);
    return key != null && key.is(flag);
  }

  private static void refuseAny(
      Map<String, String> own, Predicate<String> forbidden, String reason) {
    List<String> names = own.keySet().stream().filter(forbidden).toList();
    if (!names.isEmpty()) {
      throw ConfigValues.invalid(reason + ": " + names);
    }
  }

  private static void requireOrder(Settings broker, String lower, String higher) {
    if (broker.getLong(lower) > broker.getLong(higher)) {
      throw ConfigValues.invalid(
          lower
              + " ("
              + broker.getLong(lower)
              + ") must not be greater than "
              + higher
              + " ("
              + broker.getLong(higher)
              + ")");
    }
  }
}
