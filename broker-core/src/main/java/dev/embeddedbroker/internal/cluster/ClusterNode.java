package dev.embeddedbroker.internal.cluster;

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

  public boolean isRunning() {
    return running;
  }

  void setRunning(boolean running) {
    this.running = running;
  }
}
