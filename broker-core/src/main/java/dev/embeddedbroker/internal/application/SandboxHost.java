package dev.embeddedbroker.internal.application;

import dev.embeddedbroker.simulator.internal.Sandbox;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** For an instance in this JVM, whose threads the simulator can stop. */
final class SandboxHost implements Host {
  private final Sandbox sandbox = Simulator.newSandbox("application");

  SandboxHost(Applications applications) {
    sandbox.onStep((step, after) -> applications.failsOutside(step.kind(), step.name(), after));
  }

  @Override
  public <T> CompletableFuture<T> call(Callable<T> code) {
    return sandbox.call(code);
  }

  @Override
  public void freeze() {
    sandbox.freeze();
  }

  @Override
  public void thaw() {
    sandbox.thaw();
  }

  @Override
  public void delayPoll(Duration length) {
    sandbox.delayPoll(length);
  }

  @Override
  public void delayThread(int hook, Duration length) {
    sandbox.delayThread(hook, length);
  }

  @Override
  public void crash(CompletableFuture<? extends AutoCloseable> started) {
    sandbox.crash();
  }

  @Override
  public void checkpoint() {
    Sandbox.checkpoint();
  }

  @Override
  public void dispose() {
    sandbox.dispose();
  }

  @Override
  public boolean isInThisJvm() {
    return true;
  }

  @Override
  public boolean isInAStatement() {
    return sandbox.isInAStatement();
  }

  @Override
  public boolean hasFailed() {
    return sandbox.failures().stream().anyMatch(thrown -> !streamsGoesOnAfter(thrown));
  }

  /** Streams lets a thread die that it has replaced, or whose tasks its other threads take over. */
  private boolean streamsGoesOnAfter(Throwable thrown) {
    return (thrown.getClass().getName().endsWith(".StreamsException")
            || isInAStreamThread(List.of(thrown.getStackTrace())))
        && stacks().values().stream().anyMatch(SandboxHost::isInAStreamThread);
  }

  private static boolean isInAStreamThread(List<StackTraceElement> stack) {
    return stack.stream().anyMatch(frame -> frame.getClassName().endsWith(".StreamThread"));
  }

  @Override
  public Map<String, List<StackTraceElement>> stacks() {
    return sandbox.stacks();
  }

  @Override
  public boolean runsThisThread() {
    return Sandbox.current().filter(sandbox::equals).isPresent();
  }
}
