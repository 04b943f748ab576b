package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.wait.Closeables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** For an instance in this JVM. */
final class SandboxHost implements Host {
  private volatile @Nullable Thread caller;

  @Override
  public <T> CompletableFuture<T> call(Callable<T> code) {
    caller = Thread.currentThread();
    try {
      return CompletableFuture.completedFuture(code.call());
    } catch (Exception e) {
      return CompletableFuture.failedFuture(e);
    } finally {
      caller = null;
    }
  }

  @Override
  public void freeze() {}

  @Override
  public void thaw() {}

  @Override
  public void crash(CompletableFuture<? extends AutoCloseable> started) {
    Thread closing =
        new Thread(
            () -> Closeables.closeApplication(Optional.of(started.join())),
            "embedded-broker-crashed");
    closing.setDaemon(true);
    closing.setUncaughtExceptionHandler((thread, unheard) -> {});
    closing.start();
  }

  @Override
  public boolean isInThisJvm() {
    return false;
  }

  @Override
  public boolean hasFailed() {
    return false;
  }

  @Override
  public Map<String, List<StackTraceElement>> stacks() {
    return Map.of();
  }

  @Override
  public boolean runsThisThread() {
    return caller == Thread.currentThread();
  }
}
