package dev.embeddedbroker;

/**
 * One node of an embedded broker, which a test can stop and start to see its application fail over.
 *
 * <pre>{@code
 * broker.node(1).stop();   // its partitions and groups move to the other nodes
 * broker.node(1).start();  // it is back on the same port, with all of its records
 * }</pre>
 *
 * <p>With one node, that is an outage of the whole broker and its recovery.
 */
public interface Node {
  /** Returns the id by which clients know this node. */
  int id();

  /** Returns this node's {@code host:port}, which never changes. */
  String address();

  /** Returns whether the node is running. */
  boolean isRunning();

  /**
   * Shuts the node down cleanly. When this returns, the node has left every set of in-sync
   * replicas, other replicas lead its partitions and coordinate its groups where any can, its
   * connections are closed, and its port refuses new ones. Stopping a stopped node does nothing.
   */
  void stop();

  /**
   * Starts the node again. When this returns, it accepts connections, is in sync, and leads the
   * partitions that were waiting for it. As in Kafka, the others keep their new leaders until a
   * preferred election. Starting a running node does nothing.
   *
   * @throws java.io.UncheckedIOException if another socket has taken its port; it stays stopped
   */
  void start();
}
