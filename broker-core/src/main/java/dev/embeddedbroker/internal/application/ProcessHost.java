package dev.embeddedbroker.internal.application;

import dev.embeddedbroker.internal.shared.handle.Closeables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** For an instance that is a process, which its {@code close()} kills. Only the broker holds it. */
final class ProcessHost implements Host {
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
  public void crash(CompletableFuture<? extends AutoCloseable> started) {
    Closeables.closeApplication(Optional.of(started.join()));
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
