package dev.embeddedbroker.junit;

import dev.embeddedbroker.junit.internal.spring.ClassRun;
import dev.embeddedbroker.junit.internal.spring.SpringContexts;
import dev.embeddedbroker.kit.internal.Targets;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/**
 * Takes the steps between a Spring application's tests under JUnit 4, TestNG and Spock. Under
 * Jupiter it stands aside. Spring finds it in {@code spring.factories}, and it loads no class of
 * Jupiter's.
 */
final class SpringTestListener implements TestExecutionListener, Ordered {
  private final ThreadLocal<SharedBroker.Turn> turn = new ThreadLocal<>();
  private @Nullable ClassRun run;
  private boolean keepsRecords;
  private @Nullable SharedBroker used;
  private Runnable restoreSchemas = () -> {};

  /**
   * After the listener that replaces a dirty context before a test, and before the one that
   * injects.
   */
  @Override
  public int getOrder() {
    return 1900;
  }

  @Override
  public void beforeTestClass(TestContext context) {
    Class<?> testClass = context.getTestClass();
    Optional<EmbeddedBroker> annotation =
        SpringContexts.annotationOf(testClass, EmbeddedBroker.class);
    if (annotation.isEmpty() || ClassRun.isRunning(testClass)) {
      return;
    }
    if (annotation.get().skipIdleTime()) {
      throw new IllegalStateException(
          "@EmbeddedBroker on "
              + testClass.getSimpleName()
              + " has skipIdleTime, which needs JUnit Jupiter");
    }
    keepsRecords = annotation.get().scope() == EmbeddedBroker.Scope.CLASS;
    ClassRun begun =
        ClassRun.begin(
            testClass,
            Targets.ofThisJvm(skipClassOf(testClass)),
            TargetSettings.ofThisJvm(),
            new Tenant(testClass.getName()));
    run = begun;
    begun.requireSupport(Declaration.of(annotation.get()));
  }

  /** TestNG runs its class's set-up after this. */
  @Override
  public void prepareTestInstance(TestContext context) {
    if (run != null) {
      brokerOf(context).awaitReady();
    }
  }

  @Override
  public void beforeTestMethod(TestContext context) {
    if (run != null) {
      SharedBroker shared = brokerOf(context);
      TestName test = new TestName(context.getTestClass(), context.getTestMethod().getName());
      turn.set(
          shared.beginTest(new Tenant(UUID.randomUUID().toString()), new FailureReports(test)));
    }
  }

  @Override
  public void afterTestExecution(TestContext context) {
    SharedBroker.Turn current = turn.get();
    Throwable failure = context.getTestException();
    if (current != null && failure != null) {
      current.report(failure);
    }
  }

  @Override
  public void afterTestMethod(TestContext context) {
    afterTestExecution(context);
    SharedBroker.Turn current = turn.get();
    turn.remove();
    if (current != null && keepsRecords) {
      current.endAndKeepRecords();
    } else if (current != null) {
      current.endAndReset();
    }
  }

  @Override
  public void afterTestClass(TestContext context) {
    try (ClassRun ending = run) {
      run = null;
      if (ending != null && used != null && keepsRecords) {
        used.endClass();
      }
    } finally {
      endSchemas();
    }
  }

  private synchronized SharedBroker brokerOf(TestContext context) {
    SharedBroker shared = context.getApplicationContext().getBean(SharedBroker.class);
    if (shared != used) {
      endSchemas();
      used = shared;
      restoreSchemas = shared.beginClass();
    }
    return shared;
  }

  private synchronized void endSchemas() {
    restoreSchemas.run();
    restoreSchemas = () -> {};
    used = null;
  }

  private static String skipClassOf(Class<?> testClass) {
    List<String> bases =
        Stream.<Class<?>>iterate(testClass, Objects::nonNull, Class::getSuperclass)
            .map(Class::getName)
            .toList();
    if (bases.contains("spock.lang.Specification")) {
      return Skips.PLATFORM;
    }
    return bases.stream().anyMatch(name -> name.contains(".context.testng."))
        ? Skips.TESTNG
        : Skips.JUNIT_4;
  }
}
