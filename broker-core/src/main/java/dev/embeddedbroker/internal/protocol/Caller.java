package dev.embeddedbroker.internal.protocol;

/** Who sent a request, and in which version of its API. A null client id reads as empty. */
public record Caller(Peer peer, String clientId, short version) {
  public int nodeId() {
    return peer.nodeId();
  }

  /** The client's address as groups describe it, such as {@code /127.0.0.1}. */
  public String host() {
    return "/" + peer.address().getHostAddress();
  }
}
