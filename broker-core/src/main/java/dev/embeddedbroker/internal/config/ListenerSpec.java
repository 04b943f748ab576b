package dev.embeddedbroker.internal.config;

import java.util.List;
import java.util.Locale;

/**
 * A listener, which every node has.
 *
 * @param protocol Kafka's name of its security protocol
 * @param bound where each node listens, by node id
 * @param advertised where clients are told to reach each node
 */
public record ListenerSpec(
    String name, String protocol, List<Endpoint> bound, List<Endpoint> advertised) {
  public static final String PLAINTEXT = "PLAINTEXT";

  /**
   * Looks a config up as Kafka does: for the mechanism, then for the listener, then for the broker.
   */
  public static Settings settings(String listener, Settings broker, String mechanism) {
    String prefix = prefix(listener);
    return config -> {
      String own =
          mechanism.isEmpty()
              ? null
              : broker.find(prefix + mechanism.toLowerCase(Locale.ROOT) + "." + config);
      own = own != null ? own : broker.find(prefix + config);
      return own != null ? own : broker.find(config);
    };
  }

  public Settings settings(Settings broker, String mechanism) {
    return settings(name, broker, mechanism);
  }

  public String prefix() {
    return prefix(name);
  }

  static String prefix(String listener) {
    return "listener.name."
        .concat(listener.isEmpty() ? "-" : listener.toLowerCase(Locale.ROOT))
        .concat(".");
  }
}
