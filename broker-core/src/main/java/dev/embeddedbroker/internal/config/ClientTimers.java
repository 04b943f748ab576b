package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import java.util.Map;

/**
 * The clients' timers that a test would only wait for. Unlike a heartbeat's, these are legal for
 * any client.
 */
public final class ClientTimers {
  private ClientTimers() {}

  public static Map<String, Object> shortened() {
    // A consumer's close waits for its last fetch. Where time is skipped, that wait is free
    // and each further fetch is not.
    return SimulatedTime.IS_ON
        ? Map.of("auto.commit.interval.ms", "100")
        : Map.of("auto.commit.interval.ms", "100", "fetch.max.wait.ms", "10");
  }
}
