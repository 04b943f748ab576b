package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import java.util.Collection;
import java.util.List;

/**
 * Watches the application once a fault has struck. It starts an instance again that has exited, as
 * production would, and frees a test that waits for a crashed one.
 */
final class Supervisor {
  private static final long LOOK_MILLIS = 1000;
  private static final int MOST_RESTARTS = 5;
  // On a healed cluster, a producer that is alive does not keep its caller this long.
  private static final int LOOKS_AT_A_STUCK_TEST = 5;
  private static final String CONSUMER = "org.apache.kafka.clients.consumer.";
  private static final String PRODUCER = "org.apache.kafka.clients.producer.";

  private final RunState run;
  private final Thread thread = Scripts.daemon("supervisor", this::keepLooking);
  private int restarts;
  private int stuckLooks;
  private volatile boolean interruptedTheTest;

  Supervisor(RunState run) {
    this.run = run;
  }

  /** On the broker's thread. */
  void watch() {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  boolean hasInterruptedTheTest() {
    return interruptedTheTest;
  }

  /** Call it on the test's thread, once the scripts have been hurried. */
  void end() {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if ((Thread.interrupted() || interrupted) && !interruptedTheTest) {
      Thread.currentThread().interrupt();
    }
  }

  /** Starts a script for each instance that has exited. */
  synchronized void restartExited() {
    if (run.scripts.begun() == 0 || run.scripts.anyRuns() || run.scripts.isHurried()) {
      return;
    }
    for (Instance instance : run.hooks.instances()) {
      // One that the test is closing looks the same, and the close may begin during the look.
      if (restarts < MOST_RESTARTS
          && instance.isRunning()
          && hasExited(instance)
          && !instance.isClosing()) {
        restarts++;
        Takeover takeover = run.scripts.call(() -> new Takeover(run, instance));
        run.scripts.start(
            () -> {
              takeover.crash(InstanceEvent.Kind.EXITED);
              takeover.replace();
            });
      }
    }
  }

  /**
   * A process exits with an error if it shuts down on an exception. After an error that Kafka's
   * clients call fatal, it is enough that it has closed the consumers of a group. One that hangs is
   * left so.
   */
  private boolean hasExited(Instance instance) {
    if (instance.hasFailed()) {
      return run.mayBeFatal || !run.scripts.call(() -> run.controls().isConnected(instance));
    }
    if (!run.mayBeFatal || !instance.canFreeze()) {
      return false;
    }
    Activity activity = run.scripts.call(() -> run.recorder.of(instance));
    if (run.scripts.call(() -> activity.fetches + activity.joins + activity.writes == 0)) {
      // It gave up as it started, if no thread of it is left.
      return instance.stacks().isEmpty();
    }
    int groups = run.scripts.call(activity.groupIds::size);
    boolean leftAGroup = run.scripts.call(() -> run.groupIdsOf(instance).size() < groups);
    if (!leftAGroup && !run.scripts.call(() -> hasStoppedReading(activity))) {
      return false;
    }
    Collection<List<StackTraceElement>> stacks = instance.stacks().values();
    return stacks.stream().noneMatch(stack -> has(CONSUMER, stack))
        || (leftAGroup && stacks.stream().filter(Supervisor::isAConsumersOwn).count() < groups);
  }

  /** A consumer in a group has a thread of its own until it is closed. */
  private static boolean isAConsumersOwn(List<StackTraceElement> stack) {
    return !stack.isEmpty() && has(CONSUMER, stack.subList(stack.size() - 1, stack.size()));
  }

  private boolean hasStoppedReading(Activity activity) {
    return activity.fetches + activity.joins > 0
        && run.recorder.now() - activity.fetchedAt > LOOK_MILLIS;
  }

  private void keepLooking() {
    try {
      for (run.scripts.pause(LOOK_MILLIS);
          !run.scripts.isHurried();
          run.scripts.pause(LOOK_MILLIS)) {
        restartExited();
        freeAStuckTest();
      }
    } catch (BrokerClosedException closedByTheTest) {
      stuckLooks = 0;
    }
  }

  private void freeAStuckTest() {
    boolean stuck =
        !run.scripts.anyRuns()
            && run.scripts.call(run.recorder::anyCrashed)
            && has(PRODUCER, List.of(run.test.getStackTrace()));
    stuckLooks = stuck ? stuckLooks + 1 : 0;
    if (stuckLooks == LOOKS_AT_A_STUCK_TEST) {
      run.impossible =
          "The test calls a producer of the instance that crashed. Have it call the newest instance.";
      interruptedTheTest = true;
      run.test.interrupt();
    }
  }

  private static boolean has(String prefix, List<StackTraceElement> stack) {
    return stack.stream().anyMatch(frame -> frame.getClassName().startsWith(prefix));
  }
}
