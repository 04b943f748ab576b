package dev.embeddedbroker.kit.internal.remote;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;

/** Calls the methods that kafka-clients has renamed between 2.8 and today. */
final class Renamed {
  private Renamed() {}

  static boolean has(Object receiver, String name) {
    return Arrays.stream(receiver.getClass().getMethods())
        .anyMatch(method -> method.getName().equals(name));
  }

  /** Calls the first of these methods, none of which has parameters, that the receiver has. */
  static Object call(Object receiver, String... names) {
    Class<?> type = receiver.getClass();
    for (String name : names) {
      try {
        return type.getMethod(name).invoke(receiver);
      } catch (NoSuchMethodException absent) {
        continue;
      } catch (InvocationTargetException | IllegalAccessException e) {
        throw new IllegalStateException(type.getSimpleName() + "." + name + "() failed", e);
      }
    }
    throw new IllegalStateException(
        "This kafka-clients has none of " + List.of(names) + " in " + type.getName());
  }
}
