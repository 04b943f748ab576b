package dev.embeddedbroker.internal.wait;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/** Assertions that are made again when the test ends. Any thread may use it. */
public final class EndChecks {
  private final Queue<Runnable> checks = new ConcurrentLinkedQueue<>();

  /** Asserts now, and again at the end, that the topic has no record that matches. */
  public void neverReceives(Topic topic, Predicate<? super StoredRecord> unwanted) {
    Objects.requireNonNull(unwanted, "The test for a record");
    requireNone(topic, unwanted, "");
    checks.add(() -> requireNone(topic, unwanted, " by the end of the test"));
  }

  public boolean isEmpty() {
    return checks.isEmpty();
  }

  /** Makes and forgets each check, and throws one error for their failures and those given. */
  public void verify(List<String> otherFailures) {
    List<String> failures = new ArrayList<>(otherFailures);
    List<Runnable> due = new ArrayList<>();
    for (Runnable check = checks.poll(); check != null; check = checks.poll()) {
      due.add(check);
    }
    for (Runnable check : due) {
      try {
        check.run();
      } catch (AssertionError failure) {
        failures.add(String.valueOf(failure.getMessage()));
      }
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(String.join("\n", failures));
    }
  }

  private static void requireNone(
      Topic topic, Predicate<? super StoredRecord> unwanted, String when) {
    List<StoredRecord> found = topic.records().stream().filter(unwanted).toList();
    if (!found.isEmpty()) {
      throw new AssertionError(
          "Topic \""
              + topic.name()
              + "\" got "
              + found.size()
              + " record(s) that it should not have"
              + when
              + ": "
              + RecordMatches.sample(found));
    }
  }
}
