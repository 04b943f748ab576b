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
 *
 * <p>Records, offsets, producer state and groups are kept through an outage, and handles can read
 * them meanwhile. As on Kafka, sessions start afresh when a group has a coordinator again, so an
 * outage evicts no member that reconnects in time.
 *
 * <p>A reassignment of partitions is done when its call returns, unless it needs a stopped or
 * paused node.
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
   *
   * <p>With {@code controlled.shutdown.enable=false}, this is a {@link #crash()}. While the node is
   * stopped, a socket that does not listen holds its port, so that the system gives it to no other
   * test. That such a port refuses connections has been tested on Linux only; another system may
   * let them time out.
   */
  void stop();

  /**
   * Kills the node. Its connections drop with no hand-over, and the metadata names it as a leader
   * and as in sync until {@code broker.session.timeout.ms}, 9 s, has passed on the broker's clock.
   * What only this node has is lost if another replica then leads. It does nothing to a stopped
   * node.
   *
   * <p>A commit of offsets that the new coordinator had not copied is lost too. A transaction's
   * marker is written again, unless an unclean election loses it and leaves the transaction
   * hanging.
   */
  void crash();

  /**
   * Makes the node stop copying from its leaders, until {@link #resumeReplication()}. Writes with
   * {@code acks=all} wait for it, until it has lagged for {@code replica.lag.time.max.ms}, 30 s, on
   * the broker's clock and leaves the replicas in sync. The partitions that it leads are not
   * affected.
   */
  void pauseReplication();

  /** Lets the node copy again. When this returns, a running node is in sync. */
  void resumeReplication();

  /**
   * As {@link #start()}, after the loss of all that the node held.
   *
   * @throws IllegalStateException if the node is running
   */
  void startWithEmptyDisk();

  /**
   * Starts the node again. When this returns, it accepts connections, has dropped the records that
   * its leaders lack, is in sync unless it is paused, and leads the partitions that were waiting
   * for it. As in Kafka, the others keep their new leaders until a preferred election. Starting a
   * running node does nothing.
   *
   * <p>No real node restarts before its clients try to reconnect, and a share consumer reports
   * other errors if one does. So this returns when the node's share consumers are back, or 1 s
   * after the node stopped.
   *
   * @throws java.io.UncheckedIOException if another socket has taken its port; it stays stopped
   */
  void start();
}
