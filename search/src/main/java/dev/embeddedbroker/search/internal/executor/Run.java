package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.internal.hooks.CallCutOffException;
import dev.embeddedbroker.internal.hooks.Hookable;
import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.Output;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a test, which an adapter makes on a fresh or emptied broker. */
public final class Run {
  private static final int LONGEST_VALUE = 60;
  private static final int MOST_RECORDS = 100_000;

  private static final int MOST_CAUSES = 10;
  private static final String CUT_OFF =
      "The test does not expect a call into the application to fail when that crashes."
          + " Have it catch the failure, and assert on the calls that returned.";

  private final RunState run;
  private final Striker striker;
  private final Supervisor supervisor;
  private final OrderKeeper order;
  private final HeldWaits waits;
  private final long begunAt;
  private boolean gaveUpEarly;
  private OptionalInt healedBeforeFailure = OptionalInt.empty();

  /** Call it on the test's thread, before the test. The broker must be the embedded one. */
  public Run(RunRequest request, Broker broker) {
    Hookable hookable = Hookable.of(broker);
    run = new RunState(request, broker, hookable.hooks());
    begunAt = run.hooks.realNanos();
    if (request.keepsRealTime()) {
      run.hooks.keepRealTime();
    }
    supervisor = new Supervisor(run);
    striker = new Striker(run, supervisor);
    order =
        new OrderKeeper(
            request.order(), (key, millis, action) -> run.controls().schedule(key, millis, action));
    waits = new HeldWaits(run, supervisor, new Sends(run, striker));
    run.hooks.attach(
        new StepObserver(run, striker, order, hookable.testClientIds()),
        waits,
        request.instances(),
        request.detailed());
  }

  /** Call it when the test's method has failed, before other methods clear its data away. */
  public void afterAFailure() {
    if (healedBeforeFailure.isEmpty()) {
      healedBeforeFailure = OptionalInt.of(waits.changesAtLastLook());
    }
    try {
      if (run.request.patience().watch().ifItFails()
          && run.mayWaitUnseen()
          && !Thread.currentThread().isInterrupted()) {
        waits.beforeTheEnd();
        // A fault that came now would be blamed for what had happened already.
        run.scripts.run(striker::end);
        waits.watchTheAftermath();
      }
    } catch (BrokerClosedException reportedAtTheEnd) {
      return;
    }
  }

  /** Lets the faults play out, verifies the broker, and leaves the application running. */
  public RunResult end(Optional<Failure> ofTest) {
    // A test that timed out leaves its thread interrupted, and its run must still be ended.
    boolean interrupted = Thread.interrupted() && !supervisor.hasInterruptedTheTest();
    try {
      return resultOf(verify(ofTest));
    } catch (BrokerClosedException closed) {
      return RunResult.aborted(
          run.request,
          new IllegalStateException(
              "The test of a fault search must not close its broker", closed));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Optional<Failure> verify(Optional<Failure> ofTest) {
    try {
      if (ofTest.isPresent()) {
        afterAFailure();
      }
      waits.beforeTheEnd();
      gaveUpEarly = waits.endedEarly() && ofTest.isPresent();
      run.broker.verify();
      return ofTest;
    } catch (AssertionError broken) {
      return ofTest.or(() -> Optional.of(Failure.of(broken)));
    } finally {
      run.scripts.run(
          () -> {
            striker.end();
            order.giveUp();
          });
      run.scripts.hurry();
      supervisor.end();
      run.scripts.awaitAll();
      run.hooks.detach();
    }
  }

  private RunResult resultOf(Optional<Failure> ofTest) {
    Optional<Throwable> bug = run.scripts.bug();
    if (bug.isPresent()) {
      return RunResult.aborted(
          run.request,
          new IllegalStateException(
              "The fault search met a bug of its own: " + bug.get(), bug.get()));
    }
    Failure failure = run.failure != null ? run.failure : ofTest.orElse(null);
    RunResult.Ending ending;
    String remark = run.impossible;
    if (!run.impossible.isEmpty()) {
      ending = RunResult.Ending.IMPOSSIBLE;
    } else if (failure == null) {
      ending = RunResult.Ending.PASSED;
    } else if (run.failure == null && wasCutOff(failure.thrown())) {
      ending = RunResult.Ending.CUT_OFF;
      remark = CUT_OFF;
    } else if (waits.sawLateWork() && run.failure == null) {
      ending = RunResult.Ending.LOOKED_TOO_SOON;
    } else {
      ending =
          gaveUpEarly && run.failure == null
              ? RunResult.Ending.GAVE_UP_EARLY
              : RunResult.Ending.FAILED;
    }
    Trace trace = run.scripts.call(() -> run.recorder.trace(run.hasRegistry));
    return new RunResult(
        run.request,
        ending,
        failure,
        run.request.detailed() ? withRecords(trace) : trace,
        remark.isEmpty() ? run.scripts.call(order::divergence) : remark,
        TimeUnit.NANOSECONDS.toMillis(run.hooks.realNanos() - begunAt));
  }

  /**
   * Each HTTP client has its own exception for a connection that ends, with an IOException behind
   * it. A call that fails after a wait has seen the faults healed is the application's own failure.
   */
  private boolean wasCutOff(Throwable thrown) {
    boolean wasDown = healedBeforeFailure.stream().anyMatch(run.recorder::anyStoppedSince);
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(
            each ->
                each instanceof CallCutOffException || (wasDown && each instanceof IOException));
  }

  private Trace withRecords(Trace trace) {
    Set<String> written = topics(trace, StepKind.WRITE);
    Set<String> read = topics(trace, StepKind.READ);
    read.removeAll(written);
    return new Trace(
        trace.steps(),
        trace.faults(),
        trace.instances(),
        trace.skips(),
        recordsOf(read),
        recordsOf(written),
        trace.surroundings(),
        trace.millis());
  }

  private static Set<String> topics(Trace trace, StepKind kind) {
    return trace.steps().stream()
        .filter(step -> step.kind() == kind && step.name().matches("[\\w.-]{1,249}"))
        .map(TracedStep::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<Output> recordsOf(Set<String> topics) {
    return topics.stream()
        .flatMap(topic -> run.broker.topic(topic).records().stream())
        .limit(MOST_RECORDS)
        .map(
            each ->
                new Output(
                    new RecordRef(
                        each.topic(), each.partition(), each.offset(), each.keyAsString()),
                    brief(each.valueAsString())))
        .toList();
  }

  // The hash keeps values apart that differ only further on.
  private static @Nullable String brief(@Nullable String text) {
    return text == null || text.length() <= LONGEST_VALUE
        ? text
        : text.substring(0, LONGEST_VALUE) + "... #" + Integer.toHexString(text.hashCode());
  }
}
