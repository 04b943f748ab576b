package dev.embeddedbroker.kit.internal.shared;

import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** A lock that belongs to a test or a class, not to a thread. */
public final class Turns {
  private @Nullable Tenant holder;

  /**
   * Waits for the turn, and returns what gives it back. It is empty if the holder cannot end before
   * this tenant does, which then runs within the holder's turn.
   */
  public Optional<Runnable> take(Tenant tenant) {
    Waiter waiter = new Waiter(tenant);
    try {
      // JUnit's pool then lends another thread to the tests that need not wait.
      ForkJoinPool.managedBlock(waiter);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while another test had the broker", e);
    }
    return waiter.took ? Optional.of(this::release) : Optional.empty();
  }

  private synchronized void release() {
    holder = null;
    notifyAll();
  }

  private final class Waiter implements ForkJoinPool.ManagedBlocker {
    private final Tenant tenant;
    private boolean took;

    Waiter(Tenant tenant) {
      this.tenant = tenant;
    }

    @Override
    public boolean isReleasable() {
      synchronized (Turns.this) {
        if (holder == null) {
          holder = tenant;
          took = true;
        }
        return holder.outlasts(tenant);
      }
    }

    @Override
    public boolean block() throws InterruptedException {
      synchronized (Turns.this) {
        while (!isReleasable()) {
          Turns.this.wait();
        }
        return true;
      }
    }
  }
}
