package dev.embeddedbroker.internal.wait;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.text.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The state of one wait for records that match. It tests each record once. */
public final class RecordMatches {
  private static final int SHOWN = 5;
  private static final int LONGEST = 120;

  private final int wanted;
  private final Predicate<? super StoredRecord> test;
  private final Map<Integer, Set<Long>> seen = new HashMap<>();
  private final List<StoredRecord> matches = new ArrayList<>();
  private final ArrayDeque<StoredRecord> lastOthers = new ArrayDeque<>();
  private long others;

  public RecordMatches(int wanted, Predicate<? super StoredRecord> test) {
    if (wanted < 0) {
      throw new IllegalArgumentException("Cannot wait for " + wanted + " records");
    }
    this.wanted = wanted;
    this.test = Objects.requireNonNull(test, "The test for a record");
  }

  /** Tests those of the records that are new, and returns all matches once there are enough. */
  public Optional<List<StoredRecord>> offer(List<StoredRecord> records) {
    for (StoredRecord record : records) {
      if (!seen.computeIfAbsent(record.partition(), p -> new HashSet<>()).add(record.offset())) {
        continue;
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
            + (others == 0 ? "." : ", the last being " + sample(List.copyOf(lastOthers)) + "."));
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

  static String sample(List<StoredRecord> records) {
    return records.stream()
        .limit(SHOWN)
        .map(StoredRecord::toString)
        .map(text -> text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text)
        .collect(Collectors.joining(", ", "[", records.size() > SHOWN ? ", ...]" : "]"));
  }
}
