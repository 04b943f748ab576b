package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.internal.config.Settings;

/** The values of a topic's {@code cleanup.policy}. It may have both, or neither. */
public enum CleanupPolicy {
  COMPACT("compact"),
  DELETE("delete");

  private final String word;

  CleanupPolicy(String word) {
    this.word = word;
  }

  public boolean appliesTo(Settings topic) {
    return topic.getString("cleanup.policy").contains(word);
  }
}
