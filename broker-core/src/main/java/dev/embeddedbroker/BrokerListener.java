package dev.embeddedbroker;

import java.util.Map;

/** One of the listeners that the config {@code listeners} declares, on every node. */
public interface BrokerListener {
  /** Returns its advertised addresses, as the value for a client's {@code bootstrap.servers}. */
  String bootstrapServers();

  /** As {@link Broker#clientConfig()}, for this listener. */
  Map<String, Object> clientConfig();

  /** As {@link Broker#clientConfig(String)}, for this listener. */
  Map<String, Object> clientConfig(String user);

  /** Returns the port that a node has bound for it, which a proxy or a container forwards to. */
  int boundPort(int nodeId);
}
