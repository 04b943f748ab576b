package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The clients' timers that a test would only wait for. Unlike a heartbeat's, these are legal for
 * any client.
 */
public final class ClientTimers {
  public static final String AUTO_COMMIT = "auto.commit.interval.ms";
  public static final String MILLIS = "100";

  // A consumer's close waits for its last fetch.
  private static final String FETCH_WAIT = "fetch.max.wait.ms";
  private static final String FETCH_WAIT_MILLIS = "25";

  public static final List<String> NAMES = List.of(AUTO_COMMIT, FETCH_WAIT);

  private ClientTimers() {}

  public static Map<String, Object> addTo(Map<String, Object> clientConfig) {
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.put(AUTO_COMMIT, MILLIS);
    // Where time is skipped, the wait is free and each further fetch is not.
    if (!SimulatedTime.IS_ON) {
      config.put(FETCH_WAIT, FETCH_WAIT_MILLIS);
    }
    return Map.copyOf(config);
  }

  /** A copy to add to, for a client whose timers are not ours to give. */
  public static Map<String, Object> without(Map<String, Object> clientConfig) {
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.keySet().removeAll(NAMES);
    return config;
  }

  /** Whether the broker that gave this config saves waiting. */
  public static boolean areIn(Map<String, Object> clientConfig) {
    return clientConfig.containsKey(AUTO_COMMIT);
  }
}
