package dev.embeddedbroker.internal.application;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Where the code of one instance runs: in a sandbox of this JVM, or in a process of its own. */
interface Host {
  /** Runs the code as the instance's. A crash cancels the result. */
  <T> CompletableFuture<T> call(Callable<T> code);

  default void freeze() {}

  default void thaw() {}

  default void delayPoll(Duration length) {}

  default void delayThread(int hook, Duration length) {}

  /** Takes what the instance's start has returned, or will. */
  void crash(CompletableFuture<? extends AutoCloseable> started);

  /** Stops the calling thread, if its instance was stopped while it waited in our code. */
  default void checkpoint() {}

  /** Frees what a crashed instance has kept alive for its successors. */
  default void dispose() {}

  default boolean isInAStatement() {
    return false;
  }

  boolean isInThisJvm();

  boolean hasFailed();

  Map<String, List<StackTraceElement>> stacks();

  boolean runsThisThread();
}
