package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.security.SecuritySpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a builder has collected.
 *
 * @param host the address to bind
 * @param advertisedHost the host that clients are told to connect to
 * @param port the port of node 0, or 0 for any free ones
 * @param security null for a broker that has none
 * @param timeout how long a wait lasts that is given no time-out
 */
public record BrokerSpec(
    List<DeclaredTopic> topics,
    Map<String, String> config,
    int nodes,
    String host,
    String advertisedHost,
    int port,
    boolean kafkaDefaults,
    @Nullable SecuritySpec security,
    Duration timeout) {
  /** A topic that exists from the start. */
  public record DeclaredTopic(String name, int partitions, Map<String, String> config) {}
}
