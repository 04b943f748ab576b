package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Flow;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Flow} on any target. */
public record FlowChecks(
    Topic from,
    List<AbstractTopic> to,
    Idle idle,
    EndChecks atEnd,
    Predicate<StoredRecord> wanted,
    FlowMatch.@Nullable Ids ids)
    implements Flow {

  /** When outputs last came during one wait. */
  private static final class Outputs {
    private static final int LATE_SHARE = 10;

    private int count = -1;
    private @Nullable Long cameAt;

    FlowMatch note(FlowMatch match) {
      if (count >= 0 && match.cameOut() > count) {
        cameAt = System.nanoTime();
      }
      count = match.cameOut();
      return match;
    }

    boolean cameLately(Duration timeout) {
      return cameAt != null && System.nanoTime() - cameAt < timeout.toNanos() / LATE_SHARE;
    }
  }

  public static Flow of(
      Broker broker, Idle idle, EndChecks atEnd, String from, String to, String[] orTo) {
    List<String> outputs = Stream.concat(Stream.of(to), Stream.of(orTo)).distinct().toList();
    if (outputs.contains(from)) {
      throw new IllegalArgumentException(
          "A flow cannot lead from " + Words.quoted(from) + " to itself");
    }
    return new FlowChecks(
        broker.topic(from),
        outputs.stream().map(name -> (AbstractTopic) broker.topic(name)).toList(),
        idle,
        atEnd,
        record -> true,
        null);
  }

  @Override
  public Flow matchedBy(
      Function<? super StoredRecord, ?> idOfInput, Function<? super StoredRecord, ?> idOfOutput) {
    return new FlowChecks(from, to, idle, atEnd, wanted, new FlowMatch.Ids(idOfInput, idOfOutput));
  }

  @Override
  public Flow where(Predicate<? super StoredRecord> inputs) {
    return new FlowChecks(from, to, idle, atEnd, wanted.and(inputs), ids);
  }

  @Override
  public void assertAtLeastOnce() {
    // An input may still linger in its producer.
    idle.awaitProducers();
    Outputs outputs = new Outputs();
    if (idle.until(() -> outputs.note(match()).isComplete())) {
      return;
    }
    // In this order, so that an output which comes in between is not taken for lost.
    Optional<String> underWay = idle.underWay();
    FlowMatch match = outputs.note(match());
    if (!match.hasInputs()) {
      throw new AssertionError(
          "Topic " + Words.quoted(from.name()) + " has no input, so the flow shows nothing");
    }
    Optional<String> unfinished =
        underWay
            .or(
                () ->
                    outputs.cameLately(idle.timeout())
                        ? Optional.of("\nOutputs are still arriving.")
                        : Optional.empty())
            .or(
                () ->
                    match.cameOut() == 0
                        ? idle.lackOfReader(from.name()).map("\n"::concat)
                        : Optional.empty());
    fail(
        unfinished.isEmpty()
            ? failure("lost", match.lost())
            : failure("not yet out after " + Words.duration(idle.timeout()), match.lost())
                .map(notYet -> notYet + unfinished.get()));
  }

  @Override
  public void assertExactlyOnce() {
    assertAtLeastOnce();
    // A repeat that has come needs no wait.
    fail(failure("repeated", match().repeated()));
    fail(repeatOnceAtRest());
    atEnd.add(this::repeatOnceAtRest);
  }

  private Optional<String> repeatOnceAtRest() {
    Optional<String> unfinished = idle.awaitCommitsOn(from.name());
    return failure("repeated", match().repeated())
        .or(
            () ->
                unfinished.map(
                    why ->
                        "It cannot be told that the records of "
                            + Words.quoted(from.name())
                            + " come out only once, because the application still had work, and may write again."
                            + why));
  }

  @Override
  public void assertOrderPerKey() {
    assertAtLeastOnce();
    FlowMatch match = match();
    if (!match.anyKeyRepeats()) {
      throw new AssertionError(
          "No key has two records in "
              + Words.quoted(from.name())
              + ", so their order shows nothing");
    }
    fail(failure("out of order", match.overtaken()));
  }

  private FlowMatch match() {
    // In a fault search each call of records() lets the application settle, and once is enough.
    List<StoredRecord> inputs = from.records().stream().filter(wanted).toList();
    List<StoredRecord> outputs = to.stream().flatMap(topic -> topic.recordsNow().stream()).toList();
    return new FlowMatch(
        inputs, outputs, ids != null ? ids : FlowMatch.Ids.usualFor(inputs, outputs));
  }

  private Optional<String> failure(String what, List<String> records) {
    return records.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "From "
                + Words.quoted(from.name())
                + " to "
                + to.stream()
                    .map(topic -> Words.quoted(topic.name()))
                    .collect(Collectors.joining(" or "))
                + ", "
                + Words.count(records.size(), "record")
                + (records.size() == 1 ? " was " : " were ")
                + what
                + ": "
                + Words.some(records, RecordMatches.SHOWN));
  }

  private static void fail(Optional<String> failure) {
    if (failure.isPresent()) {
      throw new AssertionError(Words.message(failure.get()));
    }
  }
}
