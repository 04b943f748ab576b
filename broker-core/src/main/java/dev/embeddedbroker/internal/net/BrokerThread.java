package dev.embeddedbroker.internal.net;

import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The one thread of a broker: a Netty event loop that runs I/O, handlers and timers. */
public final class BrokerThread {
  private final SingleThreadIoEventLoop loop;
  private @Nullable Runnable body;
  private @Nullable Future<?> alarm;

  /** The loop does not run until {@link #run()}, so the thread that builds it can become it. */
  public BrokerThread() {
    // An event loop group would leave a non-daemon thread behind that holds the JVM for 600 ms.
    loop =
        new SingleThreadIoEventLoop(
            null, (Executor) task -> body = task, NioIoHandler.newFactory());
    loop.execute(() -> {});
  }

  /** Runs the loop on the calling thread until {@link #stop()}. */
  public void run() {
    Objects.requireNonNull(body).run();
  }

  /** Posts a task from any thread. Throws RejectedExecutionException once the loop has stopped. */
  public void execute(Runnable task) {
    loop.execute(task);
  }

  /** Runs the task after the delay, in place of the last one that was set this way. */
  public void setAlarm(long delayMillis, Runnable task) {
    if (alarm != null) {
      alarm.cancel(false);
    }
    alarm = loop.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
  }

  /** Closes every channel and ends the loop. */
  public void stop() {
    loop.shutdownGracefully(0, 0, TimeUnit.MILLISECONDS);
  }

  EventLoop loop() {
    return loop;
  }
}
