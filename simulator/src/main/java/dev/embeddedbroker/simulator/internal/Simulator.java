package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.agent.Installer;
import dev.embeddedbroker.simulator.internal.boot.Clock;
import dev.embeddedbroker.simulator.internal.boot.Members;
import dev.embeddedbroker.simulator.internal.boot.Skipper;
import dev.embeddedbroker.simulator.internal.boot.Sockets;
import java.lang.instrument.Instrumentation;

/** The way into the simulator. It knows no broker, no test framework and no search. */
public final class Simulator {
  /** Set in a JVM whose time is simulated, so that others can tell without loading this module. */
  public static final String SKIPS_TIME = "embeddedbroker.internal.skipsTime";

  private static volatile boolean installed;
  private static volatile boolean skipsTime;

  private Simulator() {}

  /**
   * Attaches the agent if it is not there yet. The JVM keeps its real clock.
   *
   * @throws IllegalStateException if the agent cannot be loaded, and says why
   */
  public static Sandbox newSandbox(String name) {
    install(false);
    return new Sandbox(name);
  }

  /**
   * Gives this JVM a simulated clock for good. Call it first of all in a JVM that was started for
   * the purpose. Time is skipped only after {@link #setSkipping}.
   */
  public static void takeOverTime() {
    install(true);
    System.setProperty(SKIPS_TIME, "true");
    ClockKeeper.start();
  }

  public static boolean skipsTime() {
    return skipsTime;
  }

  /** While this is off, the clock runs at real speed. Idleness is observed all the same. */
  public static void setSkipping(boolean on) {
    Skipper.setSkipping(on);
  }

  public static long realNanos() {
    return installed ? Clock.realNanos() : System.nanoTime();
  }

  /** Grows whenever this JVM asks something of another process, whose clock is the real one. */
  public static long outsideRequests() {
    return skipsTime ? Sockets.outsideWrites() : 0;
  }

  /** Whether a statement in this JVM has compared something with its database's clock. */
  public static boolean wentByADatabasesClock() {
    return SqlSteps.wentByTheDatabasesClock;
  }

  /** Puts the date back to the real one. Timers that go by it are then late, but for Kafka's. */
  public static void resetDate() {
    if (skipsTime) {
      Clock.resetDate();
    }
  }

  /** Makes a daemon thread whose waits last real time, and which never holds the clock. */
  public static Thread realTimeThread(String job, Runnable work) {
    Thread thread = new Thread(work, Members.REAL_TIME + job);
    thread.setDaemon(true);
    return thread;
  }

  static boolean isInstalled() {
    return installed;
  }

  private static synchronized void install(boolean withClock) {
    if (!installed) {
      Instrumentation instrumentation = Installer.prepare();
      OutsideCalls.observe();
      Installer.rewrite(instrumentation, withClock);
      if (withClock) {
        Members.watchEveryThread();
      }
      skipsTime = withClock;
      installed = true;
    }
  }
}
