package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One step of an incremental alteration (KIP-339), with its operation's wire code. */
public record ConfigEdit(String name, byte operation, @Nullable String value) {
  public static final byte SET = 0;
  public static final byte DELETE = 1;
  private static final byte APPEND = 2;
  private static final byte SUBTRACT = 3;

  /** Changes a resource's own configs. The result has yet to be checked. */
  public void applyTo(ConfigScope scope, Map<String, String> own) {
    if (operation < SET || operation > SUBTRACT) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, "Unknown operations type " + operation);
    }
    if (operation == DELETE) {
      if (scope == ConfigScope.BROKER_LOGGER) {
        checkLoggerRemoval();
      }
      own.remove(name);
    } else {
      String given = Objects.requireNonNull(value, name);
      own.put(name, operation == SET ? given : editedList(scope, own, given));
    }
  }

  private void checkLoggerRemoval() {
    Loggers.requireExists(name);
    if (name.equals(Loggers.ROOT)) {
      throw new Refusal(
          ErrorCode.INVALID_REQUEST, "Removing the log level of the root logger is not allowed");
    }
  }

  private String editedList(ConfigScope scope, Map<String, String> own, String given) {
    String verb = operation == APPEND ? "APPEND" : "SUBTRACT";
    ConfigKey key =
        switch (scope) {
          case TOPIC -> Catalog.topic().find(name);
          case GROUP -> Catalog.group().find(name);
          case BROKER -> Catalog.broker().find(name);
          case CLIENT_METRICS -> Catalog.clientMetrics().find(name);
          case BROKER_LOGGER ->
              throw new Refusal(
                  ErrorCode.INVALID_REQUEST,
                  verb + " operation is not allowed for the BROKER_LOGGER resource");
        };
    if (key == null || key.type() != ConfigType.LIST) {
      throw ConfigValues.invalid(
          scope != ConfigScope.BROKER
              ? "Can't " + verb + " to key " + name + " because its type is not LIST."
              : key == null
                  ? "Unknown config name: " + name
                  : "Config value "
                      + verb.toLowerCase(Locale.ROOT)
                      + " is not allowed for config key: "
                      + name);
    }
    // The list starts from Kafka's default, not from the value that the resource inherits.
    String before = own.getOrDefault(name, Objects.requireNonNullElse(key.defaultValue(), ""));
    Set<String> items = new LinkedHashSet<>(Arrays.asList(before.split(",")));
    items.remove("");
    List<String> edits = Arrays.asList(given.split(","));
    if (operation == APPEND) {
      items.addAll(edits);
    } else {
      edits.forEach(items::remove);
    }
    return String.join(",", items);
  }
}
