package dev.embeddedbroker.simulator.internal;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a step around the {@code Mono} by which Reactor Netty sends a request and gets the response.
 */
final class ReactorSteps {
  private final Sandbox sandbox;
  private final OutsideStep step;
  private final Class<?> mono;

  private ReactorSteps(Sandbox sandbox, OutsideStep step, Class<?> mono) {
    this.sandbox = sandbox;
    this.step = step;
    this.mono = mono;
  }

  static OutsideCalls.Ending around(Sandbox sandbox, OutsideStep step) {
    return exchange -> {
      ClassLoader loader = Objects.requireNonNull(exchange).getClass().getClassLoader();
      return new ReactorSteps(
              sandbox, step, Class.forName("reactor.core.publisher.Mono", false, loader))
          .wrap(exchange);
    };
  }

  // Each subscription is a request of its own, as when the caller retries.
  private Object wrap(Object exchange) {
    Function<Object, Object> after =
        response -> {
          HttpSteps.answered(step);
          return goOn(true, call(null, "just", Object.class, response));
        };
    Supplier<Object> before = () -> goOn(false, call(exchange, "flatMap", Function.class, after));
    return call(null, "defer", Supplier.class, before);
  }

  private Object goOn(boolean after, Object usual) {
    return sandbox
        .takesOnBehalf(step, after)
        .map(fails -> fails ? call(null, "error", Throwable.class, HttpSteps.reset()) : usual)
        .orElseGet(
            () -> call(null, "fromFuture", CompletableFuture.class, new CompletableFuture<>()));
  }

  private Object call(@Nullable Object target, String method, Class<?> parameter, Object argument) {
    try {
      return mono.getMethod(method, parameter).invoke(target, argument);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of Reactor is not supported", e);
    }
  }
}
