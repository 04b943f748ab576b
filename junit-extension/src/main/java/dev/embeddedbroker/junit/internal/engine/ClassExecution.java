package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.junit.internal.worker.Message;
import dev.embeddedbroker.junit.internal.worker.Worker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.opentest4j.TestAbortedException;

/**
 * Runs one test class in a worker, and reports what it hears. If that ends early, another goes on.
 */
final class ClassExecution {
  private final Mirror testClass;
  private final Workers workers;
  private final EngineExecutionListener listener;
  private final Map<String, Mirror> byId = new LinkedHashMap<>();
  private final Deque<Mirror> open = new ArrayDeque<>();
  private final Set<Mirror> ended = new HashSet<>();
  private @Nullable SearchExecution search;
  private @Nullable Throwable engineFailure;

  ClassExecution(Mirror testClass, Workers workers, EngineExecutionListener listener) {
    this.testClass = testClass;
    this.workers = workers;
    this.listener = listener;
    testClass.accept(each -> byId.put(((Mirror) each).inWorker, (Mirror) each));
  }

  void run() {
    try {
      for (List<Mirror> left = left(); !left.isEmpty(); left = left()) {
        runInOneWorker(left);
      }
      finish(testClass, TestExecutionResult.successful());
    } catch (Lost lost) {
      fail(Objects.requireNonNull(lost.getCause()));
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void runInOneWorker(List<Mirror> tests) {
    Worker worker =
        workers.take(((ClassSource) testClass.getSource().orElseThrow()).getJavaClass(), tests);
    boolean done = false;
    try {
      while (!done) {
        Message message = worker.receive();
        if (message instanceof Message.Retired) {
          return;
        } else if (message instanceof Message.Lost lost) {
          lose(lost);
          return;
        }
        done = message instanceof Message.Done;
        hear(message, worker);
      }
    } finally {
      if (done) {
        workers.giveBack(worker);
      } else {
        worker.close();
      }
    }
    if (!left().isEmpty()) {
      throw new IllegalStateException(
          "Jupiter did not run "
              + left().get(0).getDisplayName()
              + " in the JVM that skips idle time",
          engineFailure);
    }
  }

  private void hear(Message message, Worker worker) {
    if (message instanceof Message.Registered test) {
      Mirror parent = Objects.requireNonNull(byId.get(test.parent()));
      Mirror mirror = new Mirror(parent, test);
      parent.addChild(mirror);
      byId.put(test.id(), mirror);
      listener.dynamicTestRegistered(mirror);
    } else if (message instanceof Message.Started started) {
      find(started.id()).filter(mirror -> !open.contains(mirror)).ifPresent(this::start);
    } else if (message instanceof Message.Skipped skipped) {
      find(skipped.id()).ifPresent(mirror -> skip(mirror, skipped.reason()));
    } else if (message instanceof Message.Entry entry) {
      find(entry.id())
          .ifPresent(
              mirror -> listener.reportingEntryPublished(mirror, ReportEntry.from(entry.values())));
    } else if (message instanceof Message.Finished finished) {
      Throwable thrown = finished.thrown() == null ? null : finished.thrown().get();
      TestExecutionResult result =
          switch (finished.status()) {
            case SUCCESSFUL -> TestExecutionResult.successful();
            case ABORTED -> TestExecutionResult.aborted(thrown);
            case FAILED -> TestExecutionResult.failed(thrown);
          };
      find(finished.id())
          .ifPresentOrElse(mirror -> finish(mirror, result), () -> engineFailure = thrown);
    } else if (search != null) {
      search.hear(message, worker);
    } else if (message instanceof Message.WantsRun) {
      throw new IllegalStateException(
          "A @FaultTest cannot be in a parameterized class that has skipIdleTime. Give it a class of its own.");
    }
  }

  private void start(Mirror mirror) {
    open.push(mirror);
    listener.executionStarted(mirror);
    if (mirror.role == Mirror.Role.SEARCH) {
      search = new SearchExecution(mirror, workers, listener);
    }
  }

  private void skip(Mirror mirror, String reason) {
    if (open.contains(mirror)) {
      finish(mirror, TestExecutionResult.aborted(new TestAbortedException(reason)));
    } else {
      ended.add(mirror);
      listener.executionSkipped(mirror, reason);
    }
  }

  /** Also ends whatever is open inside it, which a worker that has gone had begun. */
  private void finish(Mirror mirror, TestExecutionResult result) {
    while (open.contains(mirror)) {
      Mirror inner = open.pop();
      SearchExecution ending = search;
      search = null;
      ended.add(inner);
      listener.executionFinished(inner, ending == null ? result : ending.conclude(result));
    }
  }

  private void lose(Message.Lost lost) {
    if (search != null && search.lose(lost)) {
      return;
    }
    Mirror test =
        open.stream()
            .filter(each -> each.role == Mirror.Role.TEST || each.role == Mirror.Role.SEARCH)
            .findFirst()
            .orElseThrow(() -> new Lost(lost.why().get()));
    finish(test, TestExecutionResult.failed(lost.why().get()));
  }

  private void fail(Throwable why) {
    if (open.isEmpty() && !ended.contains(testClass)) {
      start(testClass);
    }
    finish(testClass, TestExecutionResult.failed(why));
  }

  private Optional<Mirror> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  private List<Mirror> left() {
    return byId.values().stream()
        .filter(
            each ->
                (each.role == Mirror.Role.TEST || each.role == Mirror.Role.SEARCH)
                    && !hasEnded(each))
        .toList();
  }

  private boolean hasEnded(Mirror mirror) {
    return ended.contains(mirror)
        || (mirror.getParent().orElseThrow() instanceof Mirror parent && hasEnded(parent));
  }

  /** The worker ended outside any test, as in a class's set-up. */
  private static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1;

    Lost(Throwable why) {
      super(why);
    }
  }
}
