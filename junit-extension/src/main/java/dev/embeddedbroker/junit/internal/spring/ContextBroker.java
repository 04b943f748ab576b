package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.RemoteRecords;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.time.Duration;
import java.util.Optional;

/** The broker of one application context, which the tests that share that context use in turn. */
public final class ContextBroker {
  /** A healthy flush takes milliseconds. One that a fault holds is let go by the reset. */
  private static final Duration FLUSH_UNDER_FAULTS = Duration.ofSeconds(2);

  private static final Duration FLUSH = Duration.ofSeconds(10);

  /** The longest chain of listeners, each sending to the next, that is followed to its end. */
  private static final int ROUNDS = 5;

  private final Broker broker;
  private final Scope scope;
  private final boolean ownsEveryTopic;
  private final ApplicationClients clients = new ApplicationClients();
  private final Turns classes = new Turns();
  private final Turns tests = new Turns();
  private int runningTests;
  private boolean contextClosed;

  ContextBroker(Broker broker, Scope scope, boolean ownsEveryTopic) {
    this.broker = broker;
    this.scope = scope;
    this.ownsEveryTopic = ownsEveryTopic;
  }

  public Broker broker() {
    return broker;
  }

  /** Waits until this class may use the broker. Closing the result ends its turn. */
  public AutoCloseable beginClass(Tenant tenant) {
    Optional<Runnable> turn = scope == Scope.CLASS ? classes.take(tenant) : Optional.empty();
    return () -> turn.ifPresent(release -> end(this::endClass, release));
  }

  /**
   * Waits until this test may use the broker. Closing the result ends its turn, and throws what the
   * broker holds against the test.
   *
   * @param verify verifies the broker, while it is still as the test left it
   */
  public AutoCloseable beginTest(Tenant tenant, Runnable verify) {
    Runnable release = tests.take(tenant).orElse(() -> {});
    synchronized (this) {
      runningTests++;
    }
    return () -> end(() -> endTest(verify), release);
  }

  ApplicationClients clients() {
    return clients;
  }

  /**
   * Spring only logs what a closing bean throws. So if {@code @DirtiesContext} closes the context
   * while a test runs, the end of that test closes the broker, and can fail.
   */
  synchronized void close() {
    contextClosed = true;
    if (runningTests == 0) {
      broker.close();
    }
  }

  private static void end(Runnable ending, Runnable release) {
    // A test that timed out leaves its thread interrupted, and must still be cleaned up after.
    boolean interrupted = Thread.interrupted();
    try {
      ending.run();
    } finally {
      release.run();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void endClass() {
    if (!contextClosed) {
      clients.flush(FLUSH_UNDER_FAULTS);
      reset();
    }
  }

  private synchronized void endTest(Runnable verify) {
    runningTests--;
    try {
      if (!contextClosed) {
        clients.flush(FLUSH_UNDER_FAULTS);
      }
      verify.run();
    } finally {
      if (contextClosed) {
        close();
      } else if (scope == Scope.TEST) {
        reset();
      }
    }
  }

  private void reset() {
    if (broker instanceof RemoteBroker remote) {
      resetRemote(new RemoteRecords(remote, ownsEveryTopic));
      return;
    }
    try {
      broker.reset();
    } finally {
      // A listener commits before its own sends have left, so they can arrive after the reset.
      for (int round = 0; round < ROUNDS && receivedMore(); round++) {
        broker.reset();
      }
    }
  }

  private boolean receivedMore() {
    clients.flush(FLUSH);
    return broker.requests().stream().anyMatch(request -> request.api() == Api.PRODUCE);
  }

  private void resetRemote(RemoteRecords records) {
    try {
      broker.verify();
    } finally {
      for (int round = 0; round <= ROUNDS && records.deleteOnceReadBy(clients.groups()); round++) {
        clients.flush(FLUSH);
      }
    }
  }
}
