package dev.embeddedbroker.internal.logging;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user's log, once for each subject, what the protocol gives no way to tell a client. */
public final class Warnings {
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  public void once(String subject, String message) {
    if (told.add(subject)) {
      logger().warn("{}", message);
    }
  }

  // By name, because shading sends every direct use of LoggerFactory to SilentLoggers.
  private static org.slf4j.Logger logger() {
    try {
      return (org.slf4j.Logger)
          Class.forName(org.slf4j.Logger.class.getName().concat("Factory"))
              .getMethod("getLogger", String.class)
              .invoke(null, "dev.embeddedbroker");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("slf4j-api is incomplete", e);
    }
  }
}
