package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Assertions that are made again when the test ends. Any thread may use it. */
public final class EndChecks {
  private final Queue<Promise> promises = new ConcurrentLinkedQueue<>();
  private final Queue<Supplier<Optional<String>>> others = new ConcurrentLinkedQueue<>();
  private final Idle idle;

  /** The records that a topic has got, whatever became of them. */
  public interface Arrivals {
    /**
     * Shows each record to the visitor, and returns why some could not be shown, if that is so.
     *
     * @param atEnd whether the test is over, so that a transaction still open may yet commit
     */
    Optional<String> visit(boolean atEnd, Consumer<StoredRecord> visitor);
  }

  private record Promise(
      String topic, Arrivals arrivals, Predicate<? super StoredRecord> unwanted) {}

  public EndChecks(Idle idle) {
    this.idle = idle;
  }

  /**
   * Asserts once the clients have done their work, and again at the end, that no record matches.
   */
  public void neverReceives(
      String topic, Arrivals arrivals, Predicate<? super StoredRecord> unwanted) {
    Promise promise =
        new Promise(topic, arrivals, Objects.requireNonNull(unwanted, "The test for a record"));
    // The application may be closed before the test ends, with its work undone.
    Optional<String> unfinished = idle.beforeAssertion(promises.isEmpty());
    Optional<String> broken =
        check(promise, false)
            .or(() -> unfinished.map(why -> cannotBeTold(List.of(promise)) + "." + why));
    if (broken.isPresent()) {
      throw new AssertionError(Words.message(broken.get()));
    }
    promises.add(promise);
  }

  public boolean isEmpty() {
    return promises.isEmpty() && others.isEmpty();
  }

  /** Takes a check that returns its failure. */
  void add(Supplier<Optional<String>> check) {
    others.add(check);
  }

  /** Makes and forgets each check, and returns their failures. */
  public List<String> verify() {
    List<String> failures = new ArrayList<>(verifyPromises());
    for (var check = others.poll(); check != null; check = others.poll()) {
      check.get().ifPresent(failures::add);
    }
    idle.verify().filter(empty -> failures.isEmpty()).ifPresent(failures::add);
    return failures;
  }

  private List<String> verifyPromises() {
    List<Promise> due = new ArrayList<>();
    for (Promise promise = promises.poll(); promise != null; promise = promises.poll()) {
      due.add(promise);
    }
    if (due.isEmpty()) {
      return List.of();
    }
    Optional<String> unfinished = idle.atEndOfTest();
    List<String> failures = due.stream().flatMap(promise -> check(promise, true).stream()).toList();
    if (!failures.isEmpty() || unfinished.isEmpty()) {
      return failures;
    }
    return List.of(
        cannotBeTold(due)
            + ", because the application still had work when the test ended. Let it finish, or close its consumer."
            + unfinished.get());
  }

  private static String cannotBeTold(List<Promise> promises) {
    return "It cannot be told that nothing unwanted comes to "
        + Words.some(
            promises.stream().map(promise -> Words.quoted(promise.topic)).distinct().toList(), 5);
  }

  private static Optional<String> check(Promise promise, boolean atEnd) {
    List<String> first = new ArrayList<>();
    AtomicLong count = new AtomicLong();
    Optional<String> gap =
        promise.arrivals.visit(
            atEnd,
            record -> {
              if (promise.unwanted.test(record) && count.incrementAndGet() <= RecordMatches.SHOWN) {
                first.add(RecordMatches.brief(record));
              }
            });
    String topic = "Topic " + Words.quoted(promise.topic);
    if (first.isEmpty()) {
      return gap.map(why -> topic + " may have got a record that it should not have: " + why);
    }
    return Optional.of(
        topic
            + " got "
            + count
            + " record(s) that it should not have"
            + (atEnd ? " by the end of the test" : "")
            + ": ["
            + String.join(", ", first)
            + (count.get() > first.size() ? ", ...]" : "]"));
  }
}
