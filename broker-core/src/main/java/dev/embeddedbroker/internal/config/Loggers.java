package dev.embeddedbroker.internal.config;

import java.util.List;

/** Kafka's best-known loggers. Their levels are kept for tools to read back; nothing is logged. */
public final class Loggers {
  public static final String ROOT = "root";
  static final List<String> NAMES =
      List.of(
          ROOT,
          "kafka",
          "kafka.authorizer.logger",
          "kafka.request.logger",
          "org.apache.kafka",
          "state.change.logger");
  private static final List<String> LEVELS =
      List.of("DEBUG", "ERROR", "FATAL", "INFO", "TRACE", "WARN");

  private Loggers() {}

  public static void requireExists(String logger) {
    if (!NAMES.contains(logger)) {
      throw ConfigValues.invalid("Logger " + logger + " does not exist!");
    }
  }

  static void check(String logger, String level) {
    requireExists(logger);
    if (!LEVELS.contains(level)) {
      throw ConfigValues.invalid(
          "Cannot set the log level of "
              + logger
              + " to "
              + level
              + " as it is not a supported log level. Valid log levels are "
              + String.join(", ", LEVELS));
    }
  }
}
