package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.junit.internal.search.FaultSearches;
import dev.embeddedbroker.junit.internal.worker.Message;
import dev.embeddedbroker.junit.internal.worker.Worker;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.PreconditionViolationException;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.opentest4j.TestAbortedException;

/** One search. It lives in this JVM and hands its runs to workers, so it outlasts any of them. */
final class SearchExecution {
  private static final int FRAMES = 5;

  private final Mirror test;
  private final MethodSource source;
  private final Workers workers;
  private final EngineExecutionListener listener;
  private final Seat first = new Seat();
  private final List<CompletableFuture<?>> others = new ArrayList<>();
  private @Nullable SearchedTest searched;
  private @Nullable RuntimeException mistake;

  SearchExecution(Mirror test, Workers workers, EngineExecutionListener listener) {
    this.test = test;
    this.source = (MethodSource) test.getSource().orElseThrow();
    this.workers = workers;
    this.listener = listener;
    try {
      searched =
          FaultSearches.open(
              source.getJavaClass(), source.getJavaMethod(), workers.parameters::get);
    } catch (RuntimeException e) {
      mistake = e;
    }
  }

  /** From the worker that runs the whole class. */
  void hear(Message message, Worker worker) {
    first.hear(message, worker);
    // Only now is it known that the test runs at all.
    if (message instanceof Message.RunEnded ended
        && ended.result().ending() == RunResult.Ending.PASSED
        && searched != null) {
      while (others.size() + 1 < searched.search().settings().workers()) {
        others.add(
            CompletableFuture.runAsync(
                this::runAnotherWorker,
                task -> new Thread(task, "embedded-broker-search").start()));
      }
    }
  }

  /** Returns whether the search has taken that for the result of a run, and goes on. */
  boolean lose(Message.Lost lost) {
    return first.lose(lost);
  }

  /** Takes how Jupiter says that the method ended, which holds only what was outside the runs. */
  TestExecutionResult conclude(TestExecutionResult outside) {
    if (searched == null) {
      return TestExecutionResult.failed(mistake);
    }
    try {
      // Jupiter objects to a method with no run, as when the last one has cost its worker.
      boolean hadNoRun =
          first.wasTurnedAway
              && outside.getThrowable().orElse(null) instanceof PreconditionViolationException;
      if (outside.getStatus() != TestExecutionResult.Status.SUCCESSFUL && !hadNoRun) {
        first.abort(outside.getThrowable().orElseGet(TestAbortedException::new));
        return outside;
      }
      others.forEach(CompletableFuture::join);
      listener.reportingEntryPublished(test, ReportEntry.from("fault-search", searched.conclude()));
      return TestExecutionResult.successful();
    } catch (TestAbortedException skipped) {
      return TestExecutionResult.aborted(skipped);
    } catch (Throwable verdict) {
      return TestExecutionResult.failed(verdict);
    } finally {
      others.forEach(other -> other.exceptionally(reported -> null).join());
    }
  }

  private void runAnotherWorker() {
    Seat seat = new Seat();
    while (true) {
      Worker worker = workers.take(source.getJavaClass(), List.of(test));
      Message message = worker.receive();
      for (;
          !(message instanceof Message.Done
              || message instanceof Message.Lost
              || message instanceof Message.Retired);
          message = worker.receive()) {
        seat.hear(message, worker);
      }
      if (message instanceof Message.Done) {
        workers.giveBack(worker);
        return;
      }
      worker.close();
      if (message instanceof Message.Lost lost && !seat.lose(lost)) {
        throw new IllegalStateException("A further worker of the search ended", lost.why().get());
      }
    }
  }

  /** The place of one worker at the search. */
  private final class Seat {
    private @Nullable RunRequest making;
    private long began;
    private boolean wasTurnedAway;

    void hear(Message message, Worker worker) {
      if (message instanceof Message.WantsRun) {
        making = searched == null ? null : searched.search().next().orElse(null);
        wasTurnedAway = making == null;
        began = System.nanoTime();
        worker.send(new Message.NextRun(making));
      } else if (message instanceof Message.RunEnded ended) {
        report(ended.result());
      }
    }

    boolean lose(Message.Lost lost) {
      if (making == null) {
        return false;
      }
      Throwable why = lost.why().get();
      String words =
          why.getMessage()
              + Stream.of(why.getStackTrace())
                  .filter(
                      frame ->
                          why instanceof TimeoutException
                              && !frame
                                  .getClassName()
                                  .matches(
                                      "(java|jdk|sun|org\\.junit)\\..*|dev\\.embeddedbroker\\..*internal\\..*"))
                  .limit(FRAMES)
                  .map(frame -> "\n\tat " + frame)
                  .collect(Collectors.joining());
      long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
      report(
          lost.outOfSimulatedTime()
              ? RunResult.outOfTime(making, words, millis)
              : RunResult.hung(making, words, millis));
      return true;
    }

    /** The other workers must not wait for a run that nobody makes. */
    void abort(Throwable why) {
      if (making != null) {
        report(RunResult.aborted(making, why));
      }
    }

    private void report(RunResult result) {
      making = null;
      Objects.requireNonNull(searched).search().finished(result);
    }
  }
}
