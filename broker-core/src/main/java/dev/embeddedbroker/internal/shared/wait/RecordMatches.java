package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** The state of one wait for records that match. Of the others it keeps only the last few. */
public final class RecordMatches {
  static final int SHOWN = 5;
  private static final int LONGEST = 120;

  private final int wanted;
  private final Predicate<? super StoredRecord> test;
  private final boolean stopsAtFirst;
  private final List<StoredRecord> matches = new ArrayList<>();
  private final ArrayDeque<StoredRecord> lastOthers = new ArrayDeque<>();
  private long others;

  private RecordMatches(int wanted, Predicate<? super StoredRecord> test, boolean stopsAtFirst) {
    if (wanted < 0) {
      throw new IllegalArgumentException("Cannot wait for " + wanted + " records");
    }
    this.wanted = wanted;
    this.test = Objects.requireNonNull(test, "The test for a record");
    this.stopsAtFirst = stopsAtFirst;
  }

  public static RecordMatches atLeast(int wanted, Predicate<? super StoredRecord> test) {
    return new RecordMatches(wanted, test, false);
  }

  public static RecordMatches first(Predicate<? super StoredRecord> test) {
    return new RecordMatches(1, test, true);
  }

  public boolean wantsMore() {
    return !stopsAtFirst || matches.isEmpty();
  }

  /** Tests a record that has not been offered before. */
  public void offer(StoredRecord record) {
    if (!wantsMore()) {
      return;
    }
    if (test.test(record)) {
      matches.add(record);
    } else {
      lastOthers.add(record);
      if (++others > SHOWN) {
        lastOthers.remove();
      }
    }
  }

  /** All the matches, once there are enough. */
  public Optional<List<StoredRecord>> result() {
    return matches.size() >= wanted ? Optional.of(List.copyOf(matches)) : Optional.empty();
  }

  /** The message for a wait that has timed out. */
  public String failure(String topic, Duration timeout) {
    return failure(
        topic,
        timeout,
        matches.size()
            + " matched and "
            + others
            + " did not"
            + (others == 0
                ? "."
                : ", the last being "
                    + lastOthers.stream().map(RecordMatches::brief).toList()
                    + "."));
  }

  public String failure(String topic, Duration timeout, String seen) {
    return "Topic \""
        + topic
        + "\" did not get "
        + wanted
        + " matching record(s) within "
        + Words.duration(timeout)
        + ": "
        + seen;
  }

  static String brief(StoredRecord record) {
    String text =
        record.topic()
            + "-"
            + record.partition()
            + "@"
            + record.offset()
            + " "
            + record.keyAsString()
            + "="
            + record.valueAsString();
    return cut(text) + (record.headers().isEmpty() ? "" : " " + cut(record.headers().toString()));
  }

  private static String cut(String text) {
    return Words.plain(text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text);
  }
}
