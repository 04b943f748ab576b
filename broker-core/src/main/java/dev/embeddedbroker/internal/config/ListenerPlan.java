package dev.embeddedbroker.internal.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Works out a broker's listeners from Kafka's configs and from what the builder was told, which
 * wins for the first of them.
 *
 * @param host empty unless it was asked for, and so too {@code advertisedHost}
 * @param port negative unless it was asked for
 */
public record ListenerPlan(
    Map<String, String> config,
    Map<Integer, Map<String, String>> nodeConfig,
    int nodes,
    String host,
    String advertisedHost,
    int port) {
  private static final String LISTENERS = "listeners";
  private static final String ADVERTISED = "advertised.listeners";
  private static final String PROTOCOL_MAP = "listener.security.protocol.map";
  private static final String LOOPBACK = "127.0.0.1";
  private static final List<String> PROTOCOLS =
      List.of("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");

  /** The first is the one that {@code bootstrapServers()} names. A controller's are left out. */
  public List<ListenerSpec> listeners() {
    List<String> names = new ArrayList<>(declared(LISTENERS, 0).keySet());
    for (String controller :
        ConfigValues.items(config.getOrDefault("controller.listener.names", ""))) {
      names.remove(controller.toUpperCase(Locale.ROOT));
    }
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "Config listeners has no listener for clients, only those of controller.listener.names");
    }
    // Where brokers have one of their own, its address is usually of no use outside their network.
    String betweenBrokers =
        config.getOrDefault("inter.broker.listener.name", "").strip().toUpperCase(Locale.ROOT);
    if (names.remove(betweenBrokers)) {
      names.add(betweenBrokers);
    }
    List<ListenerSpec> listeners = new ArrayList<>();
    for (String name : names) {
      List<Endpoint> bound = new ArrayList<>();
      List<Endpoint> advertised = new ArrayList<>();
      for (int node = 0; node < nodes; node++) {
        addNode(name, node, listeners.isEmpty(), bound, advertised);
      }
      listeners.add(
          new ListenerSpec(name, protocolOf(name), List.copyOf(bound), List.copyOf(advertised)));
    }
    return List.copyOf(listeners);
  }

  private void addNode(
      String name, int node, boolean first, List<Endpoint> allBound, List<Endpoint> allAdvertised) {
    Map<String, Endpoint> listening = declared(LISTENERS, node);
    Map<String, Endpoint> told = declared(ADVERTISED, node);
    Endpoint bound = listening.get(name);
    if (bound == null) {
      throw new IllegalArgumentException(
          "Config listeners of node "
              + node
              + " lacks the listener "
              + name
              + ", which node 0 has");
    }
    for (Endpoint each : told.values()) {
      if (!listening.containsKey(each.listener()) || each.isEveryAddress()) {
        throw new IllegalArgumentException(
            "Config advertised.listeners has "
                + each
                + (each.isEveryAddress()
                    ? ", which no client can connect to"
                    : ", but listeners has only " + listening.keySet()));
      }
    }
    Endpoint advertised =
        told.getOrDefault(name, bound.isEveryAddress() ? bound.withHost("") : bound);
    if (advertised.port() == bound.port()) {
      advertised = advertised.withPort(0);
    }
    if (first && port >= 0) {
      bound = bound.withPort(shifted(port, node));
    }
    if (first && !host.isEmpty()) {
      bound = bound.withHost(host);
    }
    if (first && !advertisedHost.isEmpty()) {
      advertised = advertised.withHost(advertisedHost);
    }
    allBound.add(bound.host().isEmpty() ? bound.withHost(LOOPBACK) : bound);
    // A certificate that was made for tests names localhost, and seldom an address.
    allAdvertised.add(advertised.host().isEmpty() ? advertised.withHost("localhost") : advertised);
  }

  /** Nodes that share a line take the ports after the one that it names. */
  private Map<String, Endpoint> declared(String name, int node) {
    String own = nodeConfig.getOrDefault(node, Map.of()).get(name);
    String common = config.get(name);
    if (own != null) {
      return Endpoint.parseAll(name, own);
    }
    Map<String, Endpoint> endpoints = new LinkedHashMap<>();
    if (common != null) {
      Endpoint.parseAll(name, common)
          .forEach(
              (listener, each) ->
                  endpoints.put(listener, each.withPort(shifted(each.port(), node))));
    } else if (name.equals(LISTENERS)) {
      // An advertised port is of no use unless the broker is where Kafka would be.
      Endpoint advertised = declared(ADVERTISED, node).get(ListenerSpec.PLAINTEXT);
      int usual = advertised == null || advertised.port() == 0 ? 0 : shifted(9092, node);
      endpoints.put(ListenerSpec.PLAINTEXT, new Endpoint(ListenerSpec.PLAINTEXT, LOOPBACK, usual));
    }
    return endpoints;
  }

  private int shifted(int first, int node) {
    if (first > 0 && first + node > Endpoint.HIGHEST_PORT) {
      throw new IllegalArgumentException(nodes + " nodes do not fit in the ports from " + first);
    }
    return first == 0 ? 0 : first + node;
  }

  private String protocolOf(String name) {
    String protocol = config.containsKey(PROTOCOL_MAP) ? "" : name;
    for (String entry : ConfigValues.items(config.getOrDefault(PROTOCOL_MAP, ""))) {
      String[] parts = entry.toUpperCase(Locale.ROOT).split("\\s*:\\s*", 2);
      if (parts.length == 2 && parts[0].equals(name)) {
        protocol = parts[1];
      }
    }
    if (!PROTOCOLS.contains(protocol)) {
      throw new IllegalArgumentException(
          "Config " + PROTOCOL_MAP + " must give the listener " + name + " one of " + PROTOCOLS);
    }
    return protocol;
  }
}
