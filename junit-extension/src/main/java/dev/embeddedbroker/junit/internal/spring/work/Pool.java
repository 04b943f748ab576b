package dev.embeddedbroker.junit.internal.spring.work;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** An executor whose unfinished tasks can be counted. */
final class Pool {
  private final String name;
  private final IntSupplier tasks;
  private int endless;

  Pool(String name, IntSupplier tasks) {
    this.name = name;
    this.tasks = tasks;
  }

  /** It keeps no count of its own. A decorator of the application's still applies. */
  static Pool counting(String name, SimpleAsyncTaskExecutor executor) {
    TaskDecorator own = (TaskDecorator) ReflectionTestUtils.getField(executor, "taskDecorator");
    // A task that is refused never runs, so it must not count from its submission.
    boolean refuses =
        ReflectionUtils.findField(executor.getClass(), "rejectTasksWhenLimitReached") != null
            && Boolean.TRUE.equals(
                ReflectionTestUtils.getField(executor, "rejectTasksWhenLimitReached"));
    AtomicInteger tasks = new AtomicInteger();
    executor.setTaskDecorator(
        task -> {
          Runnable decorated = own == null ? task : own.decorate(task);
          AtomicInteger early = new AtomicInteger(refuses ? 0 : 1);
          tasks.addAndGet(early.get());
          return () -> {
            // A scheduler runs one decorated task many times.
            tasks.addAndGet(1 - early.getAndSet(0));
            try {
              decorated.run();
            } finally {
              tasks.decrementAndGet();
            }
          };
        });
    return new Pool(name, tasks::get);
  }

  /** Takes what is running now for loops that last as long as the application. */
  void excuseRunningTasks() {
    endless = tasks.getAsInt();
  }

  int count() {
    int now = tasks.getAsInt();
    endless = Math.min(endless, now);
    return now - endless;
  }

  Optional<String> unfinished() {
    int count = count();
    return count == 0
        ? Optional.empty()
        : Optional.of(
            "The executor " + name + " has " + Words.count(count, "unfinished task") + ".");
  }
}
