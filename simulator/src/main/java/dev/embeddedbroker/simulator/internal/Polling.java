package dev.embeddedbroker.simulator.internal;

import org.jspecify.annotations.Nullable;

/** Tells a thread's listener when that thread begins a wait of Awaitility or of Mockito. */
public final class Polling {
  private static final ThreadLocal<@Nullable Runnable> LISTENER = new ThreadLocal<>();

  private Polling() {}

  /** The listener runs on the calling thread, before the wait's time-out begins. */
  public static void precedeWith(Runnable listener) {
    LISTENER.set(listener);
  }

  public static void forgetListener() {
    LISTENER.remove();
  }

  static void begins() {
    Runnable listener = LISTENER.get();
    if (listener != null) {
      listener.run();
    }
  }
}
