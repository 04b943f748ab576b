package dev.embeddedbroker.simulator;

import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.simulator.internal.Sandbox;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Starts code in a sandbox, and waits for it to get somewhere. */
final class Instances {
  interface Code {
    void run() throws Exception;
  }

  private Instances() {}

  /** Returns once the code has ended. */
  static Sandbox after(Code code) {
    Sandbox sandbox = Simulator.newSandbox("app");
    start(sandbox, code).join();
    return sandbox;
  }

  /** Returns once the code's own thread is blocked. */
  static Sandbox blockedIn(Code code) {
    Sandbox sandbox = Simulator.newSandbox("app");
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    start(
        sandbox,
        () -> {
          thread.complete(Thread.currentThread());
          code.run();
        });
    until(
        () ->
            Stream.of(thread.join().getStackTrace())
                .limit(3)
                .anyMatch(frame -> frame.getMethodName().matches("park|wait0?|poll")));
    return sandbox;
  }

  static CompletableFuture<Boolean> start(Sandbox sandbox, Code code) {
    return sandbox.call(
        () -> {
          code.run();
          return true;
        });
  }

  static void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(60))
        .until(condition);
  }

  static void forEver() throws InterruptedException {
    new CountDownLatch(1).await();
  }
}
