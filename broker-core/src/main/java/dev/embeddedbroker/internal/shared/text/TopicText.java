package dev.embeddedbroker.internal.shared.text;

import java.util.Map;
import java.util.Objects;

/** A topic as users declare it: {@code name} or {@code name:partitions}. */
public record TopicText(String name, int partitions) {
  public static TopicText parse(String text, int defaultPartitions) {
    int colon = text.indexOf(':');
    try {
      return colon < 0
          ? new TopicText(text, defaultPartitions)
          : new TopicText(
              text.substring(0, colon), Integer.parseInt(text.substring(colon + 1).strip()));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "Topic \"" + text + "\" is not of the form name or name:partitions", e);
    }
  }

  /** The count of a topic that gives none: {@code num.partitions}, as in Kafka. */
  public static int defaultPartitions(Map<String, String> config) {
    String text = config.getOrDefault("num.partitions", "1");
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "Config \"num.partitions\" must be a whole number, not " + Words.quoted(text), e);
    }
  }

  /** For a handle: an assertion about a topic that cannot exist would never fail. */
  public static String checkedName(String name) {
    if (!isValidName(Objects.requireNonNull(name, "The name of a topic"))) {
      throw new IllegalArgumentException(
          "No topic can be called \""
              + name
              + "\": a name has 1 to 249 ASCII letters, digits, '.', '_' and '-'");
    }
    return name;
  }

  public static boolean isValidName(String name) {
    if (name.isEmpty() || name.length() > 249 || name.equals(".") || name.equals("..")) {
      return false;
    }
    for (char c : name.toCharArray()) {
      if (!(c < 128 && Character.isLetterOrDigit(c)) && c != '.' && c != '_' && c != '-') {
        return false;
      }
    }
    return true;
  }
}
