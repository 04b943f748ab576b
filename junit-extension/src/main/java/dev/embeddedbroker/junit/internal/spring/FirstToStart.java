package dev.embeddedbroker.junit.internal.spring;

import org.springframework.context.SmartLifecycle;

/** Acts just before a context's beans start, also when Spring 7 restarts a paused context. */
abstract class FirstToStart implements SmartLifecycle {
  private volatile boolean running;

  abstract void beforeOthersStart();

  @Override
  public void start() {
    running = true;
    beforeOthersStart();
  }

  @Override
  public void stop() {
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }
}
