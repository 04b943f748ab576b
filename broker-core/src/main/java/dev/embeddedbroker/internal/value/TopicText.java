package dev.embeddedbroker.internal.value;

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
}
