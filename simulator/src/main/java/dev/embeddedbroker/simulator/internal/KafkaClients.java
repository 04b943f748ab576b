package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Clients;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the Kafka clients of a JVM with simulated time know, and their broker does not. */
public final class KafkaClients {
  private KafkaClients() {}

  /** The client ids of the producers with a record that has not been acknowledged. */
  public static List<String> producersHolding() {
    List<String> holding = new ArrayList<>();
    for (Object producer : Clients.producers()) {
      Object buffer = field(producer, "accumulator");
      if (Boolean.TRUE.equals(call(buffer, "hasIncomplete"))) {
        holding.add(field(producer, "clientId").toString());
      }
    }
    return holding;
  }

  /** The threads that last polled the consumers with this client id, or else created them. */
  public static List<Thread> pollersOf(String clientId) {
    List<Thread> pollers = new ArrayList<>();
    Clients.consumers()
        .forEach(
            (consumer, thread) -> {
              // Every version names its id in the tags of its metrics, and a closed consumer has
              // none left.
              Stream<?> names = ((Map<?, ?>) call(consumer, "metrics")).keySet().stream();
              if (names.anyMatch(
                  name -> clientId.equals(((Map<?, ?>) call(name, "tags")).get("client-id")))) {
                pollers.add(thread);
              }
            });
    return pollers;
  }

  /** Kafka's own field, even if the object is of a subclass that has one of that name. */
  static Object field(Object target, String name) {
    Class<?> type = target.getClass();
    while (!type.getName().startsWith("org.apache.kafka.")) {
      type = type.getSuperclass();
    }
    return field(type, target, name);
  }

  private static Object field(Class<?> type, Object target, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(target);
    } catch (ReflectiveOperationException e) {
      if (type.getSuperclass() == null) {
        throw unsupported(e);
      }
      return field(type.getSuperclass(), target, name);
    }
  }

  static Object call(Object target, String method) {
    try {
      Method found = target.getClass().getMethod(method);
      found.setAccessible(true);
      return found.invoke(target);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  private static IllegalStateException unsupported(Exception cause) {
    return new IllegalStateException(
        "The simulator does not know this version of Kafka's libraries", cause);
  }
}
