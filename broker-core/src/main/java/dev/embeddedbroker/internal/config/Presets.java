package dev.embeddedbroker.internal.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The broker configs whose value at the start is not simply Kafka's default or the user's. */
public final class Presets {
  private static final int HEARTBEAT_MILLIS = 100;
  private static final List<String> PROTOCOLS =
      List.of("group.consumer.", "group.share.", "group.streams.");

  private Presets() {}

  /** The declared configs and the presets, as a real Kafka would need them to start. */
  public static Map<String, String> applyTo(
      Map<String, String> declared, int nodes, boolean kafkaDefaults) {
    Map<String, String> values = inForce(declared, nodes, kafkaDefaults);
    if (!kafkaDefaults) {
      lowerFloorsToDefaults(values);
    }
    return values;
  }

  /**
   * The declared configs and the presets. Kafka's floors stay, even above our own defaults: an
   * application that asks for less would be refused in production.
   */
  static Map<String, String> inForce(
      Map<String, String> declared, int nodes, boolean kafkaDefaults) {
    Map<String, String> values = new HashMap<>(declared);
    fitInternalTopics(values, nodes);
    if (!kafkaDefaults) {
      saveWaiting(values);
    }
    return values;
  }

  /** Internal topics must fit the cluster, or no group or transaction could start. */
  private static void fitInternalTopics(Map<String, String> values, int nodes) {
    fit(values, "offsets.topic.replication.factor", 3, nodes);
    for (String prefix : List.of("transaction.state.log.", "share.coordinator.state.topic.")) {
      int replicas = fit(values, prefix.concat("replication.factor"), 3, nodes);
      fit(values, prefix.concat("min.isr"), replicas >= 3 ? 2 : 1, replicas);
    }
  }

  private static int fit(Map<String, String> values, String name, int usual, int most) {
    int value = Math.min(number(values, name, usual), most);
    values.put(name, Integer.toString(value));
    return value;
  }

  /** A preset gives way to a floor that the user has set. */
  private static void saveWaiting(Map<String, String> values) {
    values.putIfAbsent("group.initial.rebalance.delay.ms", "0");
    values.putIfAbsent("group.streams.initial.rebalance.delay.ms", "0");
    for (String prefix : PROTOCOLS) {
      int heartbeat =
          Math.max(HEARTBEAT_MILLIS, number(values, prefix.concat("min.heartbeat.interval.ms"), 1));
      values.putIfAbsent(prefix.concat("heartbeat.interval.ms"), Integer.toString(heartbeat));
      values.putIfAbsent(
          prefix.concat("assignment.interval.ms"),
          values.getOrDefault(prefix.concat("min.assignment.interval.ms"), "0"));
    }
  }

  private static void lowerFloorsToDefaults(Map<String, String> values) {
    for (String prefix : PROTOCOLS) {
      for (String setting : List.of("session.timeout.ms", "heartbeat.interval.ms")) {
        String floor = prefix.concat("min.").concat(setting);
        int kafkas =
            Integer.parseInt(Objects.requireNonNull(Catalog.broker().get(floor).defaultValue()));
        int value = number(values, prefix.concat(setting), kafkas);
        if (value < kafkas) {
          values.putIfAbsent(floor, Integer.toString(value));
        }
      }
    }
  }

  private static int number(Map<String, String> values, String name, int otherwise) {
    String value = values.get(name);
    return value == null ? otherwise : Integer.parseInt(value.trim());
  }
}
