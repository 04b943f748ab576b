package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.search.internal.Runs;
import dev.embeddedbroker.search.internal.executor.Run;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Settings;
import java.util.List;
import java.util.Optional;

/**
 * Runs or searches the body that a test gave to {@link TestBroker}, under the name of its caller.
 */
final class InlineRuns {
  private InlineRuns() {}

  static <E extends Throwable> void run(Broker.Builder declaration, TestBroker.Body<E> test)
      throws E {
    StackWalker.StackFrame caller = caller();
    ManagedBroker kafka = openFor(caller, declaration);
    ManagedBroker.Test running =
        kafka.beginTest(caller.getDeclaringClass(), "line" + caller.getLineNumber());
    try {
      test.run(kafka);
    } catch (Throwable failure) {
      running.failed(failure);
      throw failure;
    } finally {
      running.endAndClose();
    }
  }

  @SuppressWarnings("unchecked") // What a search throws is unchecked, or comes from the test.
  static <E extends Throwable> void search(
      Broker.Builder declaration, String replay, TestBroker.Body<E> test) throws E {
    StackWalker.StackFrame caller = caller();
    TestName name = new TestName(caller.getDeclaringClass(), "line" + caller.getLineNumber());
    SearchedTest searched =
        new SearchedTest(
            name,
            Settings.declared(Settings.NOT_SET, Settings.NOT_SET, List.of(), replay, 1),
            TargetSettings.ofThisJvm(),
            (schedule, runs) -> "TestBroker.replay(\"" + schedule + "\", ...)");
    Runs runs = searched.search();
    for (Optional<RunRequest> next = runs.next(); next.isPresent(); next = runs.next()) {
      ManagedBroker kafka = openFor(caller, declaration);
      try {
        Run run = SearchedTest.begin(next.get(), kafka.broker());
        Optional<Throwable> failure = Optional.empty();
        try {
          test.run(kafka);
        } catch (Throwable thrown) {
          failure = Optional.of(thrown);
        }
        RunResult result =
            SearchedTest.end(
                run, failure.map(Failure::of), kafka.broker(), new FailureReports(name));
        runs.finished(
            failure.filter(Skips::isSkip).isPresent()
                ? RunResult.aborted(next.get(), failure.get())
                : result);
      } finally {
        kafka.close();
      }
    }
    try {
      searched.conclude();
    } catch (Throwable verdict) {
      throw (E) verdict;
    }
  }

  private static StackWalker.StackFrame caller() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .dropWhile(
                        frame ->
                            frame
                                .getClassName()
                                .matches("dev\\.embeddedbroker\\.kit\\.(InlineRuns|TestBroker)"))
                    .findFirst())
        .orElseThrow();
  }

  private static ManagedBroker openFor(StackWalker.StackFrame caller, Broker.Builder declaration) {
    boolean scalaTest =
        caller.getDeclaringClass().getResource("/" + Skips.SCALATEST.replace('.', '/') + ".class")
            != null;
    return ManagedBroker.open(declaration, scalaTest ? Skips.SCALATEST : Skips.PLATFORM);
  }
}
