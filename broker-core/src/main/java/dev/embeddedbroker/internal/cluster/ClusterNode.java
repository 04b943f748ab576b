package dev.embeddedbroker.internal.cluster;

import java.util.Map;

/** One listener with an id. All nodes share one state. */
public final class ClusterNode {
  private final int id;
  private final String host;
  private final int port;
  private boolean running = true;

  public ClusterNode(int id, String host, int port) {
    this.id = id;
    this.host = host;
    this.port = port;
  }

  public int id() {
    return id;
  }

  /** The host that clients are told to connect to. */
  public String host() {
    return host;
  }

  public int port() {
    return port;
  }

  /** The name of the node's one log directory. Nothing is written there. */
  public String logDirectory() {
    return "/embedded-broker/node-" + id;
  }

  /** The broker configs that tell this node from the others. */
  public Map<String, String> identity() {
    String listener = "PLAINTEXT://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    return Map.of(
        "node.id",
        Integer.toString(id),
        "broker.id",
        Integer.toString(id),
        "process.roles",
        "broker,controller",
        "listeners",
        listener,
        "advertised.listeners",
        listener,
        "log.dirs",
        logDirectory());
  }

  public boolean isRunning() {
    return running;
  }

  void setRunning(boolean running) {
    this.running = running;
  }
}
