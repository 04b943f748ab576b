package dev.embeddedbroker.internal.logging;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The user's slf4j logger {@code dev.embeddedbroker}. It is looked up at the first request, by when
 * the user's client has set logging up.
 */
public final class UserLog {
  private @Nullable Logger logger;

  public Logger logger() {
    if (logger == null) {
      logger = find();
    }
    return logger;
  }

  // By name, because shading sends every direct use of LoggerFactory to SilentLoggers.
  static Logger find() {
    try {
      return (Logger)
          Class.forName(Logger.class.getName().concat("Factory"))
              .getMethod("getLogger", String.class)
              .invoke(null, "dev.embeddedbroker");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("slf4j-api is incomplete", e);
    }
  }
}
