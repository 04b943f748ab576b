package dev.embeddedbroker.internal.schedule;

import dev.embeddedbroker.internal.text.Words;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/**
 * A point in an application's work, named by what it means. Records are counted and not requests,
 * because batches differ from run to run.
 *
 * @param name of the topic or group; empty for the end of a transaction
 * @param ordinal from 1, since the start of the run or the strike before
 */
public record Step(Kind kind, String name, int ordinal) {
  /** The words are stored in users' tests. */
  public enum Kind {
    READ("read"),
    WRITE("write"),
    COMMIT("commit"),
    END_TRANSACTION("end-transaction"),
    JOIN("join");

    final String word;

    Kind(String word) {
      this.word = word;
    }
  }

  public Step at(int other) {
    return new Step(kind, name, other);
  }

  /** As the subject of a sentence. */
  String describe() {
    String quoted = Words.quoted(name);
    return switch (kind) {
      case READ -> "the fetch of record " + ordinal + " from " + quoted;
      case WRITE -> "the write of record " + ordinal + " to " + quoted;
      case COMMIT -> "the commit of record " + ordinal + " by group " + quoted;
      case END_TRANSACTION -> "the commit of transaction " + ordinal;
      case JOIN -> "join " + ordinal + " of group " + quoted;
    };
  }

  @Override
  public String toString() {
    // A group's id may hold any character, and the line must survive in a string or a shell.
    return kind.word
        + (kind == Kind.END_TRANSACTION
            ? ""
            : ":" + URLEncoder.encode(name, StandardCharsets.UTF_8))
        + "#"
        + ordinal;
  }
}
