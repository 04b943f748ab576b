package dev.embeddedbroker.internal.config;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Kafka asks of a group's configs, and of the broker configs that bound them. */
final class GroupRules {
  private static final List<String> PROTOCOLS = List.of("consumer", "share", "streams");
  private static final List<Bounded> BOUNDED =
      List.of(
          Bounded.both("consumer", "heartbeat.interval.ms"),
          Bounded.both("consumer", "session.timeout.ms"),
          Bounded.both("consumer", "assignment.interval.ms"),
          Bounded.both("share", "heartbeat.interval.ms"),
          Bounded.both("share", "session.timeout.ms"),
          Bounded.both("share", "record.lock.duration.ms"),
          Bounded.both("share", "delivery.count.limit"),
          Bounded.both("share", "partition.max.record.locks"),
          Bounded.both("share", "assignment.interval.ms"),
          Bounded.both("streams", "heartbeat.interval.ms"),
          Bounded.both("streams", "session.timeout.ms"),
          Bounded.both("streams", "assignment.interval.ms"),
          new Bounded("streams.num.standby.replicas", null, "group.streams.max.standby.replicas"),
          new Bounded(
              "streams.task.offset.interval.ms", "group.streams.min.task.offset.interval.ms", null),
          new Bounded("streams.num.warmup.replicas", null, "group.streams.max.warmup.replicas"));

  private GroupRules() {}

  static void check(Map<String, String> own, Settings broker) {
    for (String name : own.keySet()) {
      if (Catalog.group().find(name) == null) {
        throw ConfigValues.invalid("Unknown group config name: " + name);
      }
    }
    own.forEach((name, value) -> checkValue(name, value, broker));
    Settings group = name -> own.containsKey(name) ? own.get(name) : broker.find("group." + name);
    for (Bounded bounded : BOUNDED) {
      if (own.containsKey(bounded.name)) {
        bounded.check(bounded.name, group.getInt(bounded.name), broker);
      }
    }
    checkHeartbeats("", group);
  }

  /** The broker's defaults for groups must lie within its own bounds. */
  static void checkDefaults(Settings broker) {
    for (Bounded bounded : BOUNDED) {
      String name = "group.".concat(bounded.name);
      bounded.check(name, broker.getInt(name), broker);
    }
    checkHeartbeats("group.", broker);
  }

  private static void checkHeartbeats(String prefix, Settings settings) {
    for (String protocol : PROTOCOLS) {
      String session = prefix.concat(protocol).concat(".session.timeout.ms");
      String heartbeat = prefix.concat(protocol).concat(".heartbeat.interval.ms");
      if (settings.getInt(session) <= settings.getInt(heartbeat)) {
        throw ConfigValues.invalid(session + " must be greater than " + heartbeat);
      }
    }
  }

  private static void checkValue(String name, String text, Settings broker) {
    String value = text.trim();
    List<String> items = ConfigValues.items(value);
    if (name.equals("streams.rack.aware.assignment.tags")
        && Set.copyOf(items).size() < items.size()) {
      throw ConfigValues.invalid(name + " must not contain duplicate tag keys.");
    }
    ConfigValues.check(Catalog.group().get(name), text);
    if (name.equals("share.auto.offset.reset") && !isResetStrategy(value)) {
      throw ConfigValues.invalid(
          name,
          value,
          "Invalid value `"
              + value
              + "` for configuration "
              + name
              + ". The value must be either 'earliest', 'latest' or of the format 'by_duration:<PnDTnHnMn.nS>'.");
    }
    if (name.equals("errors.deadletterqueue.topic.name") && value.startsWith("__")) {
      throw ConfigValues.invalid(name + ": DLQ topic name must not start with '__'");
    }
    List<String> assignors = broker.getList("group.streams.assignors");
    if (name.equals("streams.assignor.name") && !assignors.contains(value)) {
      throw ConfigValues.invalid(
          name
              + " '"
              + value
              + "' is not a registered task assignor. Registered assignors are: "
              + assignors
              + ".");
    }
  }

  private static boolean isResetStrategy(String value) {
    String byDuration = "by_duration:";
    try {
      return value.equals("earliest")
          || value.equals("latest")
          || (value.startsWith(byDuration)
              && !Duration.parse(value.substring(byDuration.length())).isNegative());
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  /** A group config, and the broker configs that hold its least and greatest values. */
  private record Bounded(String name, @Nullable String min, @Nullable String max) {
    static Bounded both(String protocol, String setting) {
      return new Bounded(
          String.join(".", protocol, setting),
          String.join(".", "group", protocol, "min", setting),
          String.join(".", "group", protocol, "max", setting));
    }

    void check(String shownName, int value, Settings broker) {
      int least = min == null ? Integer.MIN_VALUE : broker.getInt(min);
      int most = max == null ? Integer.MAX_VALUE : broker.getInt(max);
      if (value >= least && value <= most) {
        return;
      }
      String rule =
          min == null
              ? "less than or equal to " + most
              : max == null
                  ? "greater than or equal to " + least
                  : "in the range " + least + " to " + most + " inclusive.";
      // A user who sets the broker's default can also move the bound, and needs its name.
      String hint = shownName.equals(name) ? "" : " (see " + (value < least ? min : max) + ")";
      throw ConfigValues.invalid(shownName + " must be " + rule + hint);
    }
  }
}
