package dev.embeddedbroker.search.internal.schedule;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.shared.text.Words;
import java.io.Serializable;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A point in an application's work, named by what it means. Records are counted and not requests,
 * because batches differ from run to run.
 *
 * @param name of the topic, group, API or outside step; empty for the end of a transaction
 * @param ordinal from 1, since the start of the run or the fault before
 */
public record Step(StepKind kind, String name, int ordinal) implements Serializable {
  /** Stands in a name for the part that is new in each run. */
  public static final String ANY = "{any}";

  /** As Kafka's protocol guide spells it. */
  public static String nameOf(Api api) {
    return Stream.of(api.name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  /** Reads what {@link #toString} gives. */
  public static Step parse(String text) {
    String when = text.startsWith(StepKind.READ.word()) ? " after " : " before ";
    return Schedule.parse(FaultType.CRASH.word() + when + text).strikes().get(0).step();
  }

  public boolean isAHeartbeat() {
    return kind == StepKind.REQUEST && name.endsWith("Heartbeat");
  }

  public Step at(int other) {
    return new Step(kind, name, other);
  }

  /** Whether a step of that kind and name counts toward this one's ordinal. */
  public boolean counts(StepKind otherKind, String otherName) {
    int any = name.indexOf(ANY);
    if (any < 0) {
      return kind == otherKind && name.equals(otherName);
    }
    return kind == otherKind
        && otherName.startsWith(name.substring(0, any))
        && otherName.substring(any).endsWith(name.substring(any + ANY.length()));
  }

  /** As the subject of a sentence. */
  public String describe() {
    String quoted = Words.quoted(name);
    return switch (kind) {
      case READ -> "the fetch of record " + ordinal + " from " + quoted;
      case WRITE -> "the write of record " + ordinal + " to " + quoted;
      case COMMIT -> "the commit of record " + ordinal + " by group " + quoted;
      case END_TRANSACTION -> "the commit of transaction " + ordinal;
      case JOIN -> "join " + ordinal + " of group " + quoted;
      case REQUEST -> name + " request " + ordinal;
      case SQL -> "database write " + ordinal + " (" + quoted + ")";
      case HTTP -> "HTTP call " + ordinal + " (" + quoted + ")";
      case SEND -> "the test's round " + ordinal + " of further input to " + quoted;
      case MARKED -> "pass " + ordinal + " of the step " + quoted;
    };
  }

  /** Its kind and name, as a schedule has them. */
  public String series() {
    // A group's id may hold any character, and the line must survive in a string or a shell.
    return kind == StepKind.END_TRANSACTION
        ? kind.word()
        : kind.word()
            + ":"
            + URLEncoder.encode(name, StandardCharsets.UTF_8)
                .replace("%7Bany%7D", ANY)
                .replace("%2F", "/");
  }

  @Override
  public String toString() {
    return series() + "#" + ordinal;
  }
}
