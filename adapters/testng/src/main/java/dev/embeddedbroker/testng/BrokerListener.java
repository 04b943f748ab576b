package dev.embeddedbroker.testng;

import dev.embeddedbroker.kit.ManagedBroker;
import dev.embeddedbroker.kit.SetupException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.testng.IExecutionListener;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.SkipException;

/** Gives each test of a class with {@link EmbeddedBroker} its broker. TestNG finds it by itself. */
public final class BrokerListener implements IInvokedMethodListener, IExecutionListener {
  private final Map<Thread, Running> byThread = new ConcurrentHashMap<>();

  // TestNG does not say which @AfterMethod is the last, so a broker stays until something else
  // begins.
  private static final class Running {
    final Object instance;
    final ManagedBroker kafka;
    ManagedBroker.@Nullable Test test;
    volatile boolean ended;

    Running(Object instance, ManagedBroker kafka) {
      this.instance = instance;
      this.kafka = kafka;
    }
  }

  @Override
  public void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
    ITestNGMethod method = invoked.getTestMethod();
    if (method.isAfterMethodConfiguration()) {
      return;
    }
    Running running = byThread.get(Thread.currentThread());
    if (running != null && running.ended) {
      byThread.remove(Thread.currentThread());
      running.kafka.close();
      running = null;
    }
    Object instance = result.getInstance();
    EmbeddedBroker annotation =
        instance == null ? null : instance.getClass().getAnnotation(EmbeddedBroker.class);
    if (instance == null
        || annotation == null
        || !(invoked.isTestMethod() || method.isBeforeMethodConfiguration())) {
      return;
    }
    if (running == null) {
      running = open(instance, annotation);
    }
    if (invoked.isTestMethod()) {
      running.test = running.kafka.beginTest(instance.getClass(), method.getMethodName());
    }
  }

  @Override
  public void afterInvocation(IInvokedMethod invoked, ITestResult result) {
    Running running = byThread.get(Thread.currentThread());
    if (running == null || running.test == null || running.ended || !invoked.isTestMethod()) {
      return;
    }
    running.ended = true;
    if (result.getStatus() != ITestResult.SUCCESS && result.getThrowable() != null) {
      running.test.failed(result.getThrowable());
    }
    try {
      running.test.end();
    } catch (RuntimeException | AssertionError failure) {
      result.setStatus(ITestResult.FAILURE);
      result.setThrowable(failure);
    }
  }

  @Override
  public void onExecutionFinish() {
    byThread.values().forEach(running -> running.kafka.close());
    byThread.clear();
  }

  private synchronized Running open(Object instance, EmbeddedBroker annotation) {
    if (byThread.values().stream().anyMatch(other -> other.instance == instance && !other.ended)) {
      throw new SetupException(
          "The tests of "
              + instance.getClass().getSimpleName()
              + " share one instance, so they cannot each have a broker in its fields at once. Use parallel=\"classes\".");
    }
    Running running = new Running(instance, ManagedBroker.open(annotation, SkipException.class));
    running.kafka.inject(instance);
    byThread.put(Thread.currentThread(), running);
    return running;
  }
}
