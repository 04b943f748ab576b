package dev.embeddedbroker.junit;

import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.search.Search;
import dev.embeddedbroker.kit.internal.search.SearchRun;
import java.lang.reflect.Method;
import java.util.List;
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

/** One run of a {@link FaultTest}. It keeps a failure back until the search is sure of it. */
final class FaultRun
    implements TestTemplateInvocationContext,
        InvocationInterceptor,
        BeforeTestExecutionCallback,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler,
        AfterEachCallback,
        TestWatcher {
  private final Search search;
  private final SearchRun run;
  private final int passedOver;
  private boolean executed;
  private @Nullable Throwable failure;

  /** Takes how many runs before it a filter has left out. */
  FaultRun(Search search, SearchRun run, int passedOver) {
    this.search = search;
    this.run = run;
    this.passedOver = passedOver;
  }

  @Nullable FaultRun successor(int most) {
    if (!executed) {
      // A tool that reruns one invocation must find it, and must not see it pass.
      return passedOver < most ? new FaultRun(search, run, passedOver + 1) : null;
    }
    return search.takeNext().map(next -> new FaultRun(search, next, 0)).orElse(null);
  }

  @Override
  public String getDisplayName(int index) {
    return run.name();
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
    if (!run.hasBegun()) {
      run.begin(
          Stores.brokerOfTest(context)
              .orElseThrow(
                  () ->
                      new ExtensionConfigurationException(
                          "A @FaultTest under Spring needs @EmbeddedBroker on its class")));
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    if (!run.hasBegun() || Skips.isSkip(thrown) || thrown instanceof ParameterResolutionException) {
      throw thrown;
    }
    failure = failure == null ? thrown : failure;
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
    executed = true;
    if (!run.hasBegun()) {
      return;
    }
    Optional<String> undecided = run.end(Optional.ofNullable(failure), Stores.reports(context));
    if (context.getExecutionException().isPresent()) {
      // The test was skipped or is declared wrongly, which further runs would only repeat.
      search.takeNext();
    } else if (search.failure().isPresent()) {
      Throwable verdict = search.failure().get();
      Stores.reports(context).closeFor(Stores.brokerOfTest(context).orElseThrow());
      if (verdict instanceof Error error) {
        throw error;
      }
      if (verdict instanceof Exception exception) {
        throw exception;
      }
      throw new AssertionError(verdict);
    } else if (!search.summary().isEmpty()) {
      // Build tools show what a test prints, and few show a report entry.
      System.out.println(context.getRequiredTestMethod().getName() + ": " + search.summary());
      context.publishReportEntry("fault-search", search.summary());
    } else if (undecided.isPresent()) {
      throw new TestAbortedException(undecided.get());
    }
  }

  @Override
  public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
    executed = true;
  }

  @Override
  public void testDisabled(ExtensionContext context, Optional<String> reason) {
    executed = true;
  }
}
