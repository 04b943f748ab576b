package dev.embeddedbroker.internal.shared.handle;

import java.util.Optional;

/** Closes a user's application on any target. */
public final class Closeables {
  private Closeables() {}

  public static void closeApplication(Optional<? extends AutoCloseable> running) {
    try {
      if (running.isPresent()) {
        running.get().close();
      }
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new IllegalStateException("The application failed as it closed: " + e, e);
    }
  }
}
