package dev.embeddedbroker.quarkus;

import dev.embeddedbroker.kit.ManagedBroker;
import io.quarkus.test.junit.callback.QuarkusTestAfterEachCallback;
import io.quarkus.test.junit.callback.QuarkusTestAfterTestExecutionCallback;
import io.quarkus.test.junit.callback.QuarkusTestBeforeEachCallback;
import io.quarkus.test.junit.callback.QuarkusTestMethodContext;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Checks and empties the broker after each test. Quarkus finds it by itself. */
public final class BrokerCallbacks
    implements QuarkusTestBeforeEachCallback,
        QuarkusTestAfterTestExecutionCallback,
        QuarkusTestAfterEachCallback {
  // Quarkus makes an instance for each kind of callback.
  private static final AtomicReference<ManagedBroker.@Nullable Test> TEST = new AtomicReference<>();

  @Override
  public void beforeEach(QuarkusTestMethodContext context) {
    ManagedBroker kafka = BrokerResource.RUNNING.get();
    if (kafka != null) {
      Method method = context.getTestMethod();
      TEST.set(kafka.beginTest(method.getDeclaringClass(), method.getName()));
    }
  }

  @Override
  public void afterTestExecution(QuarkusTestMethodContext context) {
    ManagedBroker.Test test = TEST.get();
    if (test != null && context.getTestStatus().isTestFailed()) {
      test.failed(context.getTestStatus().getTestErrorCause());
    }
  }

  @Override
  public void afterEach(QuarkusTestMethodContext context) {
    afterTestExecution(context);
    ManagedBroker.Test test = TEST.getAndSet(null);
    if (test != null) {
      test.endAndReset();
    }
  }
}
