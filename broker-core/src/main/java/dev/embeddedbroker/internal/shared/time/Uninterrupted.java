package dev.embeddedbroker.internal.shared.time;

/** A test that timed out leaves its thread interrupted, and must still be cleaned up after. */
public final class Uninterrupted {
  private Uninterrupted() {}

  public static void run(Runnable cleanUp) {
    boolean interrupted = Thread.interrupted();
    try {
      cleanUp.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
