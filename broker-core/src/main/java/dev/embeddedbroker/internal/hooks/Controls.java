package dev.embeddedbroker.internal.hooks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a fault can do to a cluster and its groups. Use it only on the broker's thread. */
public interface Controls {
  /** In milliseconds, on the clock that the clients keep. */
  long now();

  /** Replaces the timer that has an equal key. */
  void schedule(Object key, long delayMillis, Runnable action);

  /**
   * The groups in which an instance has a member now.
   *
   * @param instance null for the clients that belong to no instance
   */
  List<GroupView> groupsOf(@Nullable Instance instance);

  boolean isConnected(@Nullable Instance instance);

  /** Evicts the instance's members, or only that of one client. */
  void evict(@Nullable Instance instance, String groupId, @Nullable String clientId);

  /** Returns what takes the rival out again. */
  Runnable addRival(String groupId);

  /** Begins a rebalance that cannot finish, and returns what lets it. */
  Runnable holdRebalance(String groupId);

  void addPartition(String topic);

  /** It ends an earlier hold. */
  HeldInput holdBackInput();

  /** Drops the connections of all observed clients. */
  void dropConnections();

  /** Whether an instance that is gone has left a transaction open. */
  boolean hasOrphanedTransactions();

  /** A group at one moment. */
  record GroupView(String id, boolean isStable, boolean isShareGroup, boolean isOpenToRivals) {}
}
