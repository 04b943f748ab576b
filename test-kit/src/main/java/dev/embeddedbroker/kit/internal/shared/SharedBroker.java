package dev.embeddedbroker.kit.internal.shared;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.RemoteRecords;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.targets.ClusterTarget;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The broker of one running application, which the tests of that application use in turn. */
public final class SharedBroker {
  /** A healthy flush takes milliseconds. One that a fault holds is let go by the reset. */
  private static final Duration FLUSH = Duration.ofSeconds(2);

  private final Broker broker;
  private final Target target;
  private final ApplicationProducers producers = new ApplicationProducers();
  private final Turns tests = new Turns();
  private int runningTests;
  private boolean applicationClosed;

  private final List<Map.Entry<String, Fixture>> fixtures;
  private final List<Steps> steps = new CopyOnWriteArrayList<>();
  private boolean fixturesLoaded;
  private int runningClasses;
  private Runnable restoreSchemas = () -> {};

  /** What an application needs done around its tests. */
  public interface Steps {
    /** Returns once the application can be tested. It is called often, so it must then be quick. */
    default void beforeTest() {}

    /** Takes what resets the broker again, for a step that makes the application write. */
    default void afterReset(Runnable reset) {}

    /** The reset has failed. Returns true if this step has ended the work, so that none leaks. */
    default boolean dropsUnfinishedWork() {
      return false;
    }
  }

  /**
   * It loads the fixtures as a test begins, so that the application takes them during that test.
   */
  public SharedBroker(Broker broker, Target target, List<Map.Entry<String, Fixture>> fixtures) {
    this.fixtures = fixtures;
    this.broker = broker;
    this.target = target;
    TestHooks.of(broker).idle().flushWith(producers::startFlush);
  }

  public Broker broker() {
    return broker;
  }

  public void add(Steps more) {
    steps.add(more);
  }

  /** Waits until the application would miss nothing that is sent to it. */
  public synchronized void awaitReady() {
    if (!applicationClosed) {
      steps.forEach(Steps::beforeTest);
    }
  }

  /**
   * Returns what ends the class's schemas. Classes that overlap keep theirs until the last ends.
   */
  public synchronized Runnable beginClass() {
    if (runningClasses++ == 0) {
      restoreSchemas = SchemaScopes.begin(broker);
    }
    return () -> {
      synchronized (this) {
        if (--runningClasses == 0) {
          restoreSchemas.run();
        }
      }
    };
  }

  public ApplicationProducers producers() {
    return producers;
  }

  /** Waits until a test may use the broker. */
  public Turn beginTest(Tenant tenant, FailureReports reports) {
    Runnable release = tests.take(tenant).orElse(() -> {});
    synchronized (this) {
      try {
        awaitReady();
        loadFixtures();
      } catch (RuntimeException | AssertionError e) {
        release.run();
        throw e;
      }
      runningTests++;
    }
    return new Turn(release, reports);
  }

  /** For tests that keep their records until their class ends. */
  public synchronized void endClass() {
    if (!applicationClosed) {
      Uninterrupted.run(
          () -> {
            producers.flush(FLUSH);
            reset();
          });
    }
  }

  /**
   * A framework may only log what a closing application throws. So if it closes while a test runs,
   * the end of that test closes the broker, and can fail.
   */
  public synchronized void close() {
    applicationClosed = true;
    if (runningTests == 0) {
      broker.close();
    }
  }

  private synchronized void endTest(FailureReports reports, boolean resets) {
    runningTests--;
    try {
      if (!applicationClosed) {
        producers.flush(FLUSH);
      }
      reports.verify(broker);
      SchemaScopes.checkCachedSchemas(broker);
    } finally {
      if (applicationClosed) {
        close();
      } else if (resets) {
        reset();
      }
    }
  }

  private void loadFixtures() {
    if (!fixturesLoaded && !fixtures.isEmpty()) {
      TestHooks.of(broker).load(fixtures);
      fixturesLoaded = true;
    }
  }

  private void reset() {
    fixturesLoaded = false;
    try {
      reset(broker, target);
    } catch (AssertionError unfinished) {
      if (steps.stream().noneMatch(Steps::dropsUnfinishedWork)) {
        throw unfinished;
      }
      reset(broker, target);
    } finally {
      steps.forEach(step -> step.afterReset(() -> reset(broker, target)));
    }
  }

  /** Empties the broker under its running clients, on any target. */
  public static void reset(Broker broker, Target target) {
    if (broker instanceof RemoteBroker remote) {
      remote.removeRegistryFaults();
      try {
        broker.verify();
      } finally {
        try {
          RemoteRecords.deleteOnceRead(remote, !(target instanceof ClusterTarget));
        } finally {
          remote.loadFixtures();
        }
      }
    } else {
      broker.reset();
    }
  }

  /** One test's use of the broker. Ending it throws what the broker holds against the test. */
  public final class Turn {
    private final Runnable release;
    private final FailureReports reports;
    private final Runnable restoreSchemas = SchemaScopes.begin(broker);
    private final Runnable endConditions = TestHooks.of(broker).idle().beginTest();

    private Turn(Runnable release, FailureReports reports) {
      this.release = release;
      this.reports = reports;
    }

    public void report(Throwable failure) {
      reports.attach(failure, broker);
    }

    public void endAndReset() {
      end(true);
    }

    public void endAndKeepRecords() {
      end(false);
    }

    private void end(boolean resets) {
      try {
        Uninterrupted.run(() -> endTest(reports, resets));
      } finally {
        if (resets) {
          restoreSchemas.run();
        }
        endConditions.run();
        release.run();
      }
    }
  }
}
