package dev.embeddedbroker.internal.hooks;

import java.util.List;

/**
 * What a request means for the application's work.
 *
 * @param name of the topic or group; empty for the end of a transaction
 * @param count how many records it covers; 1 if it is not about records
 * @param records empty unless they were asked for
 */
public record Action(Kind kind, String name, int count, List<RecordRef> records) {
  /** A share group's acknowledgements are its commits. */
  public enum Kind {
    READ,
    WRITE,
    COMMIT,
    END_TRANSACTION,
    JOIN
  }
}
