package dev.embeddedbroker.internal.logging;

import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/**
 * Takes the place of slf4j's LoggerFactory in the shaded jar, so that our copies of Netty and Kafka
 * write nothing to the user's log at any level.
 */
public final class SilentLoggers {
  private SilentLoggers() {}

  /** Not slf4j's own silent factory, on which Netty falls back to the JDK's logging. */
  public static ILoggerFactory getILoggerFactory() {
    return name -> NOPLogger.NOP_LOGGER;
  }

  public static Logger getLogger(String name) {
    return NOPLogger.NOP_LOGGER;
  }

  public static Logger getLogger(Class<?> owner) {
    return NOPLogger.NOP_LOGGER;
  }
}
