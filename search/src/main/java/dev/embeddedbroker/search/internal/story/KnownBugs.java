package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Names a well-known kind of bug where the traces prove it, and is silent where they do not. */
public final class KnownBugs {
  private static final String IDEMPOTENT =
      "Make the work safe to repeat: give a call an idempotency key, or store the record's id in the same database transaction as its work.";

  private static final String APART = "A database write and a send that can come apart";
  private static final String OUTBOX =
      "Put the record in an outbox table, in the same transaction. Mark its row as sent only once Kafka has acknowledged it.";

  private final Comparison runs;
  private final Ledger failed;
  private final Suspect suspect;
  private final List<Effect> effects;

  /** Something that happened more or less often than it does with no fault. */
  private record Effect(StepKind kind, String name, int now, int usual, String proof) {}

  private KnownBugs(Comparison runs, Suspect suspect, Ledger cleanAgain) {
    this.runs = runs;
    this.failed = runs.failed;
    this.suspect = suspect;
    this.effects =
        runs.harm().map(count -> List.of(effectOf(count))).orElseGet(() -> outside(cleanAgain));
  }

  /**
   * Three lines: the name, the proof and the usual fix. It is empty for any other bug. It takes a
   * second run with no fault, since only what two agree on is known to be usual.
   */
  public static String in(Comparison runs, Trace cleanAgain) {
    return runs.suspect()
        .flatMap(suspect -> new KnownBugs(runs, suspect, new Ledger(cleanAgain)).find())
        .orElse("");
  }

  private Optional<String> find() {
    Optional<Effect> missing = effects.stream().filter(each -> each.now < each.usual).findFirst();
    if (missing.isPresent()
        && missing.get().kind == StepKind.WRITE
        && anyStep(missing.get(), this::wasLostWithItsLeader)) {
      return bug(
          "A write that only the leader had",
          "The producer did not wait for the other replicas, and the leader crashed before they had copied "
              + suspect.name()
              + ". "
              + missing.get().proof,
          "Set acks=all.");
    }
    if (missing.isPresent()) {
      return failed.isInput(suspect.record())
          ? loss(missing.get())
          : lossAtTheSource(missing.get());
    }
    // A repeated database write may be the very check that finds a duplicate.
    return effects.stream()
        .filter(each -> each.kind != StepKind.SQL)
        .findFirst()
        .or(() -> effects.stream().findFirst())
        .flatMap(this::repeat);
  }

  private Optional<String> repeat(Effect effect) {
    if (suspect.reads() > suspect.usualReads()) {
      int lastRead = failed.readsOf(suspect.record()).get(suspect.usualReads());
      boolean wasCommitted =
          failed.commitOf(suspect.record()).filter(index -> index < lastRead).isPresent();
      // An application that has the usual fix and still repeats its output has another bug.
      boolean hasTheFix = effect.kind == StepKind.WRITE && failed.commitsInTransactions();
      return !wasCommitted
              && !hasTheFix
              && anyStep(effect, index -> index > lastRead && failed.tookEffect(index))
          ? bug(
              "Work repeated after a redelivery",
              "Kafka delivered "
                  + suspect.name()
                  + " again, as it does until a record is committed. "
                  + effect.proof,
              effect.kind == StepKind.WRITE
                  ? "Write the output and commit the input in one Kafka transaction (sendOffsetsToTransaction, or exactly_once_v2 in Streams), or let the readers drop duplicates."
                  : IDEMPOTENT)
          : Optional.empty();
    }
    boolean byOneInstance =
        failed.trace.faults().stream().noneMatch(fault -> fault.strike().type().startsAnInstance());
    if (byOneInstance
        && anyStep(
            effect,
            index ->
                failed.tookEffect(index)
                    && (failed.faultAt(index).isPresent()
                        || !failed.step(index).outcome().isEmpty()))) {
      return bug(
          "A retry of something that had already worked",
          "The step took effect, but the application did not hear so in time, and tried again. "
              + effect.proof,
          effect.kind == StepKind.WRITE
              ? "Set enable.idempotence=true and leave retries to the producer. Kafka cannot tell that a second send() is a repeat."
              : IDEMPOTENT);
    }
    return byOneInstance && effect.kind != StepKind.WRITE && cameAroundAFailedCall(effect)
        ? bug(
            "Work repeated by a retry",
            "A later step failed, and the application began its work again. " + effect.proof,
            IDEMPOTENT)
        : Optional.empty();
  }

  private boolean cameAroundAFailedCall(Effect effect) {
    return failed.trace.faults().stream()
        .filter(fault -> fault.strike().type() == FaultType.FAIL)
        .anyMatch(
            fault ->
                anyStep(effect, index -> index < fault.stepIndex() && failed.tookEffect(index))
                    && anyStep(
                        effect, index -> index > fault.stepIndex() && failed.tookEffect(index)));
  }

  private Optional<String> loss(Effect effect) {
    Optional<Integer> commit = failed.commitOf(suspect.record());
    if (commit.isEmpty()) {
      return Optional.empty();
    }
    String committed = "The application committed " + suspect.name() + " as done";
    if (anyStep(effect, index -> !failed.tookEffect(index) && isAnError(failed.step(index)))) {
      return bug(
          "A failure that nobody noticed",
          committed + ", though a step of its work had failed. " + effect.proof,
          "Check the result of each send and call before the commit. If one failed, try it again or stop, and do not commit.");
    }
    if (suspect.reads() > suspect.usualReads()
        && commit.get() > failed.readsOf(suspect.record()).get(suspect.usualReads())) {
      return bug(
          "Unfinished work taken for a duplicate",
          committed
              + " after Kafka had delivered it again, and left its work undone. "
              + effect.proof,
          "Mark a record as seen in the same transaction as its work, or after it.");
    }
    if (effect.kind == StepKind.WRITE && hasUnansweredDatabaseWrite()) {
      return bug(
          APART,
          "A database write took effect though its call failed, and nothing made up for the send. "
              + effect.proof,
          OUTBOX);
    }
    int instance = failed.step(commit.get()).instance();
    return failed.crashed(instance) && suspect.reads() == suspect.usualReads()
        ? bug(
            "A commit before the work was done",
            committed + " and then crashed, so Kafka never delivered it again. " + effect.proof,
            "Commit only when the work is finished and its sends are acknowledged. Work on other threads needs enable.auto.commit=false.")
        : Optional.empty();
  }

  private Optional<String> lossAtTheSource(Effect effect) {
    boolean storedAndCrashed =
        IntStream.range(0, failed.trace.steps().size())
            .anyMatch(
                index ->
                    failed.step(index).kind() == StepKind.SQL
                        && failed.tookEffect(index)
                        && failed.crashed(failed.step(index).instance()));
    return storedAndCrashed && suspect.named() && effect.kind == StepKind.WRITE
        ? bug(
            APART,
            "The application wrote to its database and crashed, and nothing made up for the send. "
                + effect.proof,
            OUTBOX)
        : Optional.empty();
  }

  private boolean hasUnansweredDatabaseWrite() {
    return failed.trace.faults().size() == 1
        && failed.trace.faults().stream()
            .filter(fault -> fault.strike().type() == FaultType.FAIL && fault.strike().after())
            .anyMatch(fault -> failed.step(fault.stepIndex()).kind() == StepKind.SQL);
  }

  private boolean wasLostWithItsLeader(int index) {
    TracedStep step = failed.step(index);
    return step.outcome().isEmpty()
        && !step.has(Trait.ACKS_ALL)
        && failed
            .faultAt(index)
            .filter(fault -> fault.strike().type() == FaultType.CRASH_LEADER)
            .isPresent();
  }

  private static boolean isAnError(TracedStep step) {
    return !step.outcome().equals(TracedStep.NO_ANSWER)
        && !step.outcome().equals(TracedStep.DROPPED);
  }

  /** Looks at the steps that have the effect, or would have had it. */
  private boolean anyStep(Effect effect, IntPredicate test) {
    String key = suspect.record().key();
    return IntStream.range(0, failed.trace.steps().size())
        .filter(
            index ->
                failed.step(index).kind() == effect.kind
                    && failed.step(index).name().equals(effect.name))
        .filter(
            index ->
                effect.kind != StepKind.WRITE
                    || failed.step(index).records().stream()
                        .map(failed::keyOf)
                        .anyMatch(other -> Objects.equals(key, other)))
        .anyMatch(test);
  }

  private static Effect effectOf(Suspect.Count count) {
    String topic = Words.quoted(count.topic());
    String proof =
        count.now() == 0
            ? "Its key is missing from " + topic + "."
            : "Its key is in " + topic + " " + compared(count.now(), count.usual());
    return new Effect(StepKind.WRITE, count.topic(), count.now(), count.usual(), proof);
  }

  /** These name no record, so their numbers tell only once all of the same input is done. */
  private List<Effect> outside(Ledger cleanAgain) {
    boolean allDone =
        !failed.inputs().isEmpty()
            && failed.inputs().size() == runs.clean.inputs().size()
            && failed.inputs().stream()
                .allMatch(input -> failed.commitOf(input.record()).isPresent());
    return runs.clean.outsideSteps().entrySet().stream()
        .filter(
            usual ->
                allDone && usual.getValue().equals(cleanAgain.outsideSteps().get(usual.getKey())))
        .map(this::effectOf)
        .filter(effect -> effect.now != effect.usual)
        .toList();
  }

  private Effect effectOf(Map.Entry<Step, Integer> usual) {
    Step step = usual.getKey();
    int now = failed.outsideSteps().getOrDefault(step, 0);
    String what =
        step.kind() == StepKind.SQL
            ? "database write "
            : step.kind() == StepKind.HTTP ? "HTTP call " : "step ";
    String proof =
        "In all, the "
            + what
            + Words.quoted(step.name())
            + " took place "
            + compared(now, usual.getValue());
    return new Effect(step.kind(), step.name(), now, usual.getValue(), proof);
  }

  private static String compared(int now, int usual) {
    return Suspect.times(now) + ", and " + Suspect.times(usual) + " with no fault.";
  }

  private static Optional<String> bug(String name, String proof, String fix) {
    return Optional.of(name + ".\n" + proof + "\n" + fix);
  }
}
