package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;

/** Checks one value against its key, and refuses it in Kafka's words. */
final class ConfigValues {
  private static final String ANY_CASE = "(case insensitive) ";

  private ConfigValues() {}

  static void check(ConfigKey key, String text) {
    String value = canonical(key, text);
    if (value.isEmpty() && key.is(ConfigKey.Flag.NON_EMPTY)) {
      throw invalid("Configuration '" + key.name() + "' must not be empty.");
    }
    if (key.type() == ConfigType.LIST) {
      for (String item : items(text)) {
        checkItem(key, item);
      }
    } else if (key.valid().contains("...")) {
      checkRange(key, value);
    } else {
      checkChoice(key, value);
    }
  }

  /** The value as Kafka prints it once it has parsed it. */
  static String canonical(ConfigKey key, String text) {
    String value = text.trim();
    try {
      return switch (key.type()) {
        case BOOLEAN -> canonicalBoolean(key, text);
        case SHORT -> Short.toString(Short.parseShort(value));
        case INT -> Integer.toString(Integer.parseInt(value));
        case LONG -> Long.toString(Long.parseLong(value));
        case DOUBLE -> Double.toString(Double.parseDouble(value));
        case LIST -> String.join(",", new LinkedHashSet<>(items(value)));
        case STRING, CLASS, PASSWORD, UNKNOWN -> value;
      };
    } catch (NumberFormatException e) {
      throw invalid(key.name(), text, "Not a number of type " + key.type());
    }
  }

  static List<String> items(String list) {
    List<String> items = new ArrayList<>();
    if (!list.isBlank()) {
      for (String item : list.split(",", -1)) {
        items.add(item.trim());
      }
    }
    return items;
  }

  static Refusal invalid(String name, Object value, String reason) {
    return invalid("Invalid value " + value + " for configuration " + name + ": " + reason);
  }

  static Refusal invalid(String message) {
    return new Refusal(ErrorCode.INVALID_CONFIG, message);
  }

  private static String canonicalBoolean(ConfigKey key, String text) {
    String value = text.trim().toLowerCase(Locale.ROOT);
    if (!value.equals("true") && !value.equals("false")) {
      throw invalid(key.name(), text, "Expected value to be either true or false");
    }
    return value;
  }

  private static void checkItem(ConfigKey key, String item) {
    // Kafka lets the lists of throttled replicas have gaps.
    if (item.isEmpty() && !key.name().endsWith(".throttled.replicas")) {
      throw invalid("Configuration '" + key.name() + "' values must not be empty.");
    }
    checkChoice(key, item);
  }

  private static void checkRange(ConfigKey key, String value) {
    String valid = key.valid();
    List<String> bounds = bracketed(valid);
    String min = bounds.get(0);
    String max = bounds.size() > 2 ? bounds.get(2) : null;
    double number = Double.parseDouble(value);
    boolean low = number < Double.parseDouble(min);
    boolean high = max != null && number > Double.parseDouble(max);
    if (valid.endsWith(" or -1")) {
      if ((low || high) && number != -1) {
        throw invalid(
            key.name(), value, "Value must be between " + min + " and " + max + " or equal to -1");
      }
    } else if (low) {
      throw invalid(key.name(), value, "Value must be at least " + min);
    } else if (high) {
      throw invalid(key.name(), value, "Value must be no more than " + max);
    }
  }

  private static void checkChoice(ConfigKey key, String value) {
    if (key.valid().isEmpty()) {
      return;
    }
    boolean anyCase = key.valid().startsWith(ANY_CASE);
    List<String> choices = bracketed(key.valid());
    if (!choices.contains(anyCase ? value.toUpperCase(Locale.ROOT) : value)) {
      throw invalid(
          key.name(),
          value,
          "String must be one of"
              + (anyCase ? " (case insensitive)" : "")
              + ": "
              + String.join(", ", choices));
    }
  }

  private static List<String> bracketed(String valid) {
    return items(valid.substring(valid.indexOf('[') + 1, valid.indexOf(']')));
  }
}
