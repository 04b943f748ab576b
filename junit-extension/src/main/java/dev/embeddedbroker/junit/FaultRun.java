package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.kit.internal.shared.BrokerInUse;
import dev.embeddedbroker.search.internal.Runs;
import dev.embeddedbroker.search.internal.executor.Run;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.opentest4j.TestAbortedException;

/** One run of a {@link FaultTest}. It gives a failure to the search, and not to JUnit. */
final class FaultRun
    implements TestTemplateInvocationContext,
        InvocationInterceptor,
        BeforeTestExecutionCallback,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler,
        AfterEachCallback,
        TestWatcher {
  private static final int MOST_PASSED_OVER = 5000;

  private final Runs runs;
  private final @Nullable SearchedTest own;
  private final RunRequest request;
  private final int passedOver;
  private @Nullable Run run;
  private @Nullable Throwable failure;
  private boolean reported;
  private Optional<RunRequest> next = Optional.empty();

  /**
   * Takes the search if it is in this JVM, so that the last run can carry its verdict.
   *
   * @param passedOver how many runs before it a filter has left out
   */
  FaultRun(Runs runs, @Nullable SearchedTest own, RunRequest request, int passedOver) {
    this.runs = runs;
    this.own = own;
    this.request = request;
    this.passedOver = passedOver;
  }

  @Nullable FaultRun successor() {
    if (!reported) {
      // A tool that reruns one invocation must find it, and must not see it pass.
      return passedOver < MOST_PASSED_OVER
          ? new FaultRun(runs, own, request, passedOver + 1)
          : null;
    }
    // A worker asks only now, when JUnit has cleaned up after the run.
    return (own == null ? runs.next() : next)
        .map(each -> new FaultRun(runs, own, each, 0))
        .orElse(null);
  }

  @Override
  public String getDisplayName(int index) {
    return request.name();
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    beforeTestExecution(context);
    invocation.proceed();
  }

  @Override
  public void beforeTestExecution(ExtensionContext context) {
    if (passedOver > 0) {
      throw new ExtensionConfigurationException(
          "One run of a @FaultTest cannot be run alone. Run the whole method, or give it the replay that it printed");
    }
    if (run == null) {
      run = SearchedTest.begin(request, brokerOf(context));
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    if (run == null || Skips.isSkip(thrown) || thrown instanceof ParameterResolutionException) {
      throw thrown;
    }
    if (failure == null) {
      failure = thrown;
      run.afterAFailure();
    }
  }

  @Override
  public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    handleTestExecutionException(context, thrown);
  }

  @Override
  public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    handleTestExecutionException(context, thrown);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    if (failure == null) {
      invocation.proceed();
    } else {
      invocation.skip();
    }
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    if (run == null) {
      return;
    }
    Broker broker = brokerOf(context);
    RunResult result =
        SearchedTest.end(
            run, Optional.ofNullable(failure).map(Failure::of), broker, Stores.reports(context));
    if (context.getExecutionException().isPresent()) {
      // The test was skipped or is declared wrongly, which the watcher reports.
      return;
    }
    report(result);
    if (own != null && next.isEmpty()) {
      // The verdict is not about this run's broker.
      Stores.reports(context).closeFor(broker);
      try {
        context.publishReportEntry("fault-search", own.conclude());
      } catch (Exception | Error verdict) {
        throw verdict;
      } catch (Throwable other) {
        throw new AssertionError(other);
      }
    } else if (own != null && result.ending() != RunResult.Ending.PASSED) {
      throw new TestAbortedException("The search judges this run together with the others");
    }
  }

  @Override
  public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
    abort(cause);
  }

  @Override
  public void testAborted(ExtensionContext context, @Nullable Throwable cause) {
    abort(cause);
  }

  @Override
  public void testDisabled(ExtensionContext context, Optional<String> reason) {
    abort(new TestAbortedException(reason.orElse("The test is disabled")));
  }

  private void abort(@Nullable Throwable cause) {
    if (!reported) {
      report(
          RunResult.aborted(
              request, Objects.requireNonNullElseGet(cause, TestAbortedException::new)));
    }
  }

  private void report(RunResult result) {
    reported = true;
    runs.finished(result);
    if (own != null) {
      next = runs.next();
    }
  }

  private static Broker brokerOf(ExtensionContext context) {
    return Stores.brokerOfTest(context)
        .or(BrokerInUse::ofThisThread)
        .orElseThrow(
            () ->
                new ExtensionConfigurationException(
                    "A @FaultTest under Spring needs @EmbeddedBroker on its class"));
  }
}
