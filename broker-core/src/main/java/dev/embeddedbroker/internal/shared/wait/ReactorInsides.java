package dev.embeddedbroker.internal.shared.wait;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the queues of Reactor's shared schedulers, of which its API gives only the lengths. Its
 * versions keep their executors in different fields, so all fields are followed.
 */
final class ReactorInsides {
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<RunnableScheduledFuture<?>> tasks = new ArrayList<>();

  private ReactorInsides() {}

  /** None if the thread only has a name like Reactor's, or Reactor's module is closed to us. */
  static Stream<RunnableScheduledFuture<?>> tasks(Thread ofReactor) {
    ReactorInsides insides = new ReactorInsides();
    try {
      Class<?> schedulers =
          Class.forName(
              "reactor.core.scheduler.Schedulers", false, ofReactor.getContextClassLoader());
      for (Field field : schedulers.getDeclaredFields()) {
        if (field.getName().startsWith("CACHED_") && field.trySetAccessible()) {
          insides.follow(field.get(null));
        }
      }
    } catch (ReflectiveOperationException noReactor) {
      return Stream.empty();
    }
    return insides.tasks.stream();
  }

  private void follow(@Nullable Object found) throws IllegalAccessException {
    if (found != null && seen.add(found)) {
      if (found instanceof ScheduledThreadPoolExecutor executor) {
        executor.getQueue().forEach(task -> tasks.add((RunnableScheduledFuture<?>) task));
      } else {
        for (Object part : partsOf(found)) {
          follow(part);
        }
      }
    }
  }

  private static Collection<?> partsOf(Object whole) throws IllegalAccessException {
    if (whole instanceof Object[] array) {
      return Arrays.asList(array);
    } else if (whole instanceof Collection<?> collection) {
      return Arrays.asList(collection.toArray());
    } else if (whole instanceof AtomicReference<?> reference) {
      return Stream.ofNullable(reference.get()).toList();
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (Class<?> type = whole.getClass();
        type.getName().startsWith("reactor.core.scheduler.");
        type = Objects.requireNonNull(type.getSuperclass())) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          parts.add(field.get(whole));
        }
      }
    }
    return parts;
  }
}
