package dev.embeddedbroker.search.internal.story;

import java.util.regex.Pattern;

/** Tells which topics a failure is about. */
public final class Topics {
  private Topics() {}

  /** Whether the message names the topic, or one of its records by its place. */
  public static boolean isNamedIn(String message, String topic) {
    return Pattern.compile("(?<![\\w.-])" + Pattern.quote(topic) + "(-\\d+@|(?![\\w-]|\\.\\w))")
        .matcher(message)
        .find();
  }
}
