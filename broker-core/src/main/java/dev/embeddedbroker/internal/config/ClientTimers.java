package dev.embeddedbroker.internal.config;

import java.util.HashMap;
import java.util.Map;

/**
 * The clients' timers that a test would only wait for. Unlike a heartbeat's, these are legal for
 * any client.
 */
public final class ClientTimers {
  public static final String AUTO_COMMIT = "auto.commit.interval.ms";
  public static final String MILLIS = "100";

  private ClientTimers() {}

  public static Map<String, Object> addTo(Map<String, Object> clientConfig) {
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.put(AUTO_COMMIT, MILLIS);
    return Map.copyOf(config);
  }

  /** A copy to add to, for a client whose timers are not ours to give. */
  public static Map<String, Object> without(Map<String, Object> clientConfig) {
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.remove(AUTO_COMMIT);
    return config;
  }

  /** Whether the broker that gave this config saves waiting. */
  public static boolean areIn(Map<String, Object> clientConfig) {
    return clientConfig.containsKey(AUTO_COMMIT);
  }
}
