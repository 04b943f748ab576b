package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.loop.Loop;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class CallDuringCloseTest {
  @Test
  void callThatIsQueuedAfterTheThreadEndedFails() throws Exception {
    try (RunningBroker broker = (RunningBroker) Broker.builder().start()) {
      FutureTask<Boolean> call = new FutureTask<>(() -> broker.loop.call(parts -> true));
      Thread caller = new Thread(call);
      caller.setDaemon(true);
      beforeQueueing(broker.loop, caller, broker::close);

      caller.start();

      assertThat(call)
          .failsWithin(Duration.ofSeconds(30))
          .withThrowableOfType(ExecutionException.class)
          .havingCause()
          .isInstanceOf(IllegalStateException.class)
          .withMessage("The broker is closed");
    }
  }

  /** Netty has no hook between its check for a shutdown and its queue, so the queue is wrapped. */
  private static void beforeQueueing(Loop loop, Thread caller, Runnable action) throws Exception {
    EventExecutor executor = loop.call(parts -> ThreadExecutorMap.currentExecutor());
    Field tasks = SingleThreadEventExecutor.class.getDeclaredField("taskQueue");
    tasks.setAccessible(true);
    Object queue = tasks.get(executor);
    InvocationHandler wrapper =
        (proxy, method, arguments) -> {
          if (method.getName().equals("offer") && Thread.currentThread().equals(caller)) {
            action.run();
          }
          try {
            return method.invoke(queue, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    tasks.set(executor, Proxy.newProxyInstance(null, new Class<?>[] {Queue.class}, wrapper));
  }
}
