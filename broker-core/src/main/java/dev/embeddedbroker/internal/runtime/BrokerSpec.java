package dev.embeddedbroker.internal.runtime;

import java.util.List;
import java.util.Map;

/**
 * What a builder has collected.
 *
 * @param host the address to bind
 * @param advertisedHost the host that clients are told to connect to
 * @param port the port of node 0, or 0 for any free ones
 */
public record BrokerSpec(
    List<DeclaredTopic> topics,
    Map<String, String> config,
    int nodes,
    String host,
    String advertisedHost,
    int port,
    boolean kafkaDefaults) {
  /** A topic that exists from the start. */
  public record DeclaredTopic(String name, int partitions, Map<String, String> config) {}
}
