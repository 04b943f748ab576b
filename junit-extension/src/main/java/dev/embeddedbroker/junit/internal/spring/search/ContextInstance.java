package dev.embeddedbroker.junit.internal.spring.search;

import dev.embeddedbroker.internal.hooks.CallCutOffException;
import dev.embeddedbroker.internal.hooks.OutsideWork;
import dev.embeddedbroker.junit.internal.spring.BrokerCustomizer;
import dev.embeddedbroker.junit.internal.spring.ContextParts;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.simulator.internal.Sandbox;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.util.ReflectionUtils;

/** One instance: a context, and the sandbox that its threads and sockets belong to. */
final class ContextInstance {
  private final Sandbox sandbox = Sandbox.current().orElseThrow();
  private final Instances instances;
  private volatile @Nullable ConfigurableApplicationContext context;
  private volatile OutsideWork work = since -> List.of();

  /** Call it on a thread of the instance. */
  ContextInstance(Instances instances) {
    this.instances = instances;
  }

  void start(
      MergedContextConfiguration configuration, SharedBroker shared, Surroundings surroundings) {
    instances.add(this);
    try {
      ConfigurableApplicationContext loaded =
          BrokerCustomizer.loadAnother(configuration, shared, surroundings::passTo);
      if (!Simulator.skipsTime()) {
        work = ContextParts.of(loaded).work();
      }
      context = loaded;
      instances.started(this);
    } finally {
      if (context == null) {
        instances.remove(this);
      }
    }
  }

  boolean hasStarted() {
    return context != null;
  }

  boolean hasCrashed() {
    return sandbox.isCrashed();
  }

  boolean isDamaged() {
    return !context().isActive() || parts().isDamaged();
  }

  ConfigurableApplicationContext context() {
    return Objects.requireNonNull(context);
  }

  ContextParts parts() {
    return ContextParts.of(context());
  }

  OutsideWork work() {
    return work;
  }

  int portOf(String server) {
    return Surroundings.portOf(context(), server);
  }

  /** Runs the code on a thread of this instance, and throws what it throws. */
  <T extends @Nullable Object> T call(Callable<T> code) throws Throwable {
    try {
      return sandbox.call(code).get();
    } catch (ExecutionException e) {
      throw Objects.requireNonNull(e.getCause());
    } catch (CancellationException e) {
      throw new CallCutOffException(
          "The application crashed during this call, which may or may not have taken effect");
    }
  }

  void run(Runnable code) {
    try {
      call(
          () -> {
            code.run();
            return true;
          });
    } catch (Throwable thrown) {
      ReflectionUtils.rethrowRuntimeException(thrown);
    }
  }

  void close() {
    instances.remove(this);
    context().close();
  }
}
