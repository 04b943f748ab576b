package dev.embeddedbroker.junit.internal.spring.work;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** The executors and schedulers among a context's beans, and in the fields of its own beans. */
final class Inventory {
  final List<Lane> lanes = new CopyOnWriteArrayList<>();
  final List<Timer> timers = new CopyOnWriteArrayList<>();

  /** Those of schedulers that start a thread for each turn. */
  final List<Pool> timerThreads = new CopyOnWriteArrayList<>();

  private final Map<Object, Pool> pools = new ConcurrentHashMap<>();
  private final List<ScheduledTaskHolder> schedules = new CopyOnWriteArrayList<>();
  private final List<Runnable> searches = new CopyOnWriteArrayList<>();
  private final Set<Object> seen =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  private final OwnCode own;

  /** A library's beans are left alone: the threads in their fields are their own affair. */
  Inventory(Class<?> testClass) {
    own = new OwnCode(testClass);
  }

  void addBean(String name, Object bean) {
    add(Words.quoted(name), bean);
    if (bean instanceof ScheduledTaskHolder holder) {
      schedules.add(holder);
    } else if (bean instanceof AsyncAnnotationBeanPostProcessor async) {
      searches.add(() -> add("of @Async", defaultExecutorOf(async)));
    } else if (own.has(bean.getClass())) {
      searches.add(() -> addFieldsOf(bean));
    }
  }

  /** Finds the executors that are no beans, which exist only once their owners have started. */
  void search() {
    searches.forEach(Runnable::run);
  }

  void ignore(Executor executor) {
    // Each consumer has an executor of its own unless the application gives one, so keep none.
    pools.remove(inside(executor));
  }

  Stream<Pool> pools() {
    return pools.values().stream();
  }

  Stream<ScheduledTask> scheduled() {
    return schedules.stream().flatMap(holder -> holder.getScheduledTasks().stream());
  }

  private void add(String name, @Nullable Object found) {
    if (!(found instanceof Executor executor) || !seen.add(executor)) {
      return;
    }
    Object inside = inside(executor);
    if (inside != executor) {
      add(name, inside);
    } else if (executor instanceof ScheduledThreadPoolExecutor timer) {
      timers.add(new Timer(name, timer, new Pool(name, timer::getActiveCount)));
    } else if (executor instanceof ThreadPoolExecutor pool) {
      // The queue first, since a task moves from there to a thread.
      pools.put(pool, new Pool(name, () -> pool.getQueue().size() + pool.getActiveCount()));
    } else if (executor instanceof ForkJoinPool pool && pool != ForkJoinPool.commonPool()) {
      pools.put(
          pool,
          new Pool(name, () -> pool.isQuiescent() ? 0 : Math.max(1, pool.getActiveThreadCount())));
    } else if (executor instanceof SimpleAsyncTaskScheduler scheduler) {
      timerThreads.add(Pool.counting(name, scheduler));
      add(name, ReflectionTestUtils.getField(scheduler, "triggerExecutor"));
      add(name, ReflectionTestUtils.getField(scheduler, "fixedDelayExecutor"));
    } else if (executor instanceof SimpleAsyncTaskExecutor threads) {
      pools.put(threads, Pool.counting(name, threads));
    } else if (ThreadPerTask.canCount(executor)) {
      pools.put(executor, new Pool(name, () -> ThreadPerTask.count(executor)));
    } else if (executor instanceof ExecutorService single && Lane.is(single)) {
      lanes.add(new Lane(name, single));
    }
  }

  private static Object inside(Executor executor) {
    try {
      if (executor instanceof ThreadPoolTaskExecutor pool) {
        return pool.getThreadPoolExecutor();
      } else if (executor instanceof ThreadPoolTaskScheduler scheduler) {
        return scheduler.getScheduledExecutor();
      }
    } catch (IllegalStateException neverInitialised) {
      return executor;
    }
    if (executor instanceof ConcurrentTaskExecutor adapter) {
      return adapter.getConcurrentExecutor();
    }
    return executor instanceof TaskExecutorAdapter
            && ReflectionTestUtils.getField(executor, "concurrentExecutor")
                instanceof Executor inner
        ? inner
        : executor;
  }

  private void addFieldsOf(Object bean) {
    ReflectionUtils.doWithFields(
        bean.getClass(),
        field -> {
          if (field.trySetAccessible()) {
            add(field.getDeclaringClass().getSimpleName() + "." + field.getName(), field.get(bean));
          }
        },
        field ->
            Executor.class.isAssignableFrom(field.getType()) && own.has(field.getDeclaringClass()));
  }

  private static @Nullable Object defaultExecutorOf(AsyncAnnotationBeanPostProcessor async) {
    return ReflectionTestUtils.getField(async, "advisor") instanceof Advisor advisor
            && ReflectionTestUtils.getField(advisor.getAdvice(), "defaultExecutor")
                instanceof Supplier<?> executor
        ? executor.get()
        : null;
  }
}
