package dev.embeddedbroker.junit.internal.spring.work;

import dev.embeddedbroker.internal.hooks.IdleHooks;
import dev.embeddedbroker.internal.hooks.OutsideWork;
import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Tells a broker's waits what a context has yet to do. Its executors must be empty, and then each
 * scheduled task that is due soon must have had a turn in which nothing was written.
 */
public final class ContextWork implements OutsideWork, BeanPostProcessor, SharedBroker.Steps {
  /** A task from the application's start that outlasts this is taken for a loop. */
  private static final Duration START_UP_TASKS = Duration.ofSeconds(1);

  /** The broker gives the time of the last write in whole milliseconds, anew for each look. */
  private static final long SAME_WRITE_NANOS = 5_000_000;

  private static final int ROUNDS_OF_A_HEARTBEAT = 3;

  private final ConfigurableListableBeanFactory beans;
  private final IdleHooks idle;
  private final Inventory inventory;
  private @Nullable Instant firstTest;
  private @Nullable Wait wait;
  private boolean neverRests;

  public ContextWork(ConfigurableListableBeanFactory beans, IdleHooks idle, Class<?> testClass) {
    this.beans = beans;
    this.idle = idle;
    this.inventory = new Inventory(testClass);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (beans.containsBeanDefinition(name) && beans.getBeanDefinition(name).isSingleton()) {
      inventory.addBean(name, bean);
    }
    return bean;
  }

  /** For an executor that runs consumers, which never finish. */
  public void ignore(Executor executor) {
    inventory.ignore(executor);
  }

  @Override
  public void beforeTest() {
    inventory.search();
    if (firstTest == null) {
      excuseLoops();
    }
  }

  @Override
  public List<String> unfinished(long sinceNanos) {
    return unfinished(sinceNanos, sinceNanos, sinceNanos, false);
  }

  @Override
  public synchronized List<String> unfinished(
      long beganNanos, long sinceNanos, long wroteNanos, boolean lastLook) {
    // Before that, the context is starting, and the wait is a bean's own.
    if (firstTest == null) {
      return List.of();
    }
    if (wait == null || wait.began != beganNanos) {
      wait = new Wait(beganNanos, firstTest);
    }
    return wait.unfinished(sinceNanos, wroteNanos, lastLook);
  }

  private void excuseLoops() {
    List<Pool> pools =
        Stream.of(
                inventory.pools(),
                inventory.timerThreads.stream(),
                inventory.timers.stream().map(Timer::running))
            .flatMap(each -> each)
            .toList();
    Map<Lane, Future<?>> marks = new HashMap<>();
    inventory.lanes.forEach(lane -> marks.put(lane, lane.mark()));
    Deadline patience = new Deadline(START_UP_TASKS);
    idle.until(
        () ->
            patience.hasPassed()
                || (pools.stream().allMatch(pool -> pool.count() == 0)
                    && marks.values().stream().allMatch(Future::isDone)));
    synchronized (this) {
      if (patience.hasPassed()) {
        pools.forEach(Pool::excuseRunningTasks);
        marks.forEach(Lane::excuseUntil);
      }
      firstTest = Instant.now();
    }
  }

  /** Other work starts the round again, until that has gone on for so long that it never ends. */
  private final class Wait {
    private final long began;
    private final Instant firstTest;
    private @Nullable Round round;
    private long roundBegan;
    private int rounds;
    private long lookedAt = System.nanoTime();
    private long nanosWithoutReaders;

    Wait(long began, Instant firstTest) {
      this.began = began;
      this.firstTest = firstTest;
    }

    List<String> unfinished(long readAt, long wroteAt, boolean lastLook) {
      List<String> busy = inventory.pools().flatMap(pool -> pool.unfinished().stream()).toList();
      long now = System.nanoTime();
      if (busy.isEmpty() && readAt - lookedAt < 0) {
        nanosWithoutReaders += now - lookedAt;
      }
      lookedAt = now;
      // A task that writes in each turn, such as a heartbeat, is let off sooner the next time.
      boolean patient = nanosWithoutReaders < idle.timeout().toNanos() / (neverRests ? 10 : 2);
      boolean overtaken =
          !busy.isEmpty() || readAt - roundBegan > 0 || wroteAt - roundBegan > SAME_WRITE_NANOS;
      if (overtaken && patient) {
        round = null;
      }
      if (!busy.isEmpty()) {
        return busy;
      }
      if (round == null) {
        round = new Round(inventory, idle.timeout().dividedBy(4), firstTest);
        roundBegan = now;
        rounds++;
      }
      List<String> unfinished = round.unfinished(!patient ? 1 : lastLook ? 2 : Integer.MAX_VALUE);
      if (unfinished.isEmpty()) {
        neverRests = !patient && overtaken && (neverRests || rounds >= ROUNDS_OF_A_HEARTBEAT);
      }
      return unfinished;
    }
  }
}
