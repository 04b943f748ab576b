package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What Kafka's controller does when nodes come and go and when an operator moves partitions. */
public final class Leadership {
  private final Cluster cluster;
  private final Features features;
  private final Settings broker;
  private final BrokerTime time;
  private final Replication replication;

  public Leadership(Cluster cluster, Features features, Settings broker, BrokerTime time) {
    this.cluster = cluster;
    this.features = features;
    this.broker = broker;
    this.time = time;
    this.replication = new Replication(cluster);
  }

  public void stopNode(int nodeId) {
    if (!broker.getBoolean("controlled.shutdown.enable")) {
      crashNode(nodeId);
      return;
    }
    node(nodeId).setState(ClusterNode.State.DOWN);
    cluster.tell(listener -> listener.nodeStopped(nodeId));
    settleAllOf(nodeId);
  }

  /** The node is gone at once, and the others learn of it when its session ends. */
  public void crashNode(int nodeId) {
    node(nodeId).setState(ClusterNode.State.CRASHED);
    partitionsOf(nodeId).forEach(replication::freeze);
    cluster.tell(listener -> listener.nodeCrashed(nodeId));
    cluster.tell(listener -> listener.nodeStopped(nodeId));
    time.schedule(
        new Session(nodeId), broker.getInt("broker.session.timeout.ms"), () -> endSession(nodeId));
  }

  public void startNode(int nodeId) {
    // Kafka lets a node register again only when its old session has ended.
    endSession(nodeId);
    if (node(nodeId).state() == ClusterNode.State.DOWN_AFTER_CRASH) {
      partitionsOf(nodeId).forEach(partition -> change(partition).distrust(nodeId));
    }
    node(nodeId).setState(ClusterNode.State.UP);
    settleAllOf(nodeId);
  }

  /** For a node that is not running. */
  public void eraseDisk(int nodeId) {
    endSession(nodeId);
    node(nodeId).setState(ClusterNode.State.DOWN_AFTER_CRASH);
    partitionsOf(nodeId).forEach(partition -> partition.copies().startEmpty(nodeId));
  }

  public void pauseReplication(int nodeId) {
    if (!node(nodeId).isPaused()) {
      node(nodeId).setPaused(true);
      partitionsOf(nodeId).forEach(replication::freeze);
      time.schedule(
          node(nodeId), broker.getLong("replica.lag.time.max.ms"), () -> dropWhereBehind(nodeId));
    }
  }

  public void resumeReplication(int nodeId) {
    if (node(nodeId).isPaused()) {
      node(nodeId).setPaused(false);
      time.cancel(node(nodeId));
      settleAllOf(nodeId);
    }
  }

  /** Hands the partition to a replica in sync, with no outage. */
  public void moveLeader(Partition partition, int nodeId) {
    if (!partition.inSyncReplicas().contains(nodeId) || !node(nodeId).isAlive()) {
      throw new IllegalStateException(
          "Node "
              + nodeId
              + " cannot lead "
              + partition.id()
              + ": it must be running, and one of the replicas in sync, which are "
              + partition.inSyncReplicas());
    }
    settle(change(partition).prefer(nodeId));
    scheduleChores();
  }

  /** Makes the first replica the leader, or refuses. */
  public void electPreferred(Partition partition) {
    int preferred = partition.replicas().get(0);
    if (partition.leader() == preferred) {
      throw new Refusal(ErrorCode.ELECTION_NOT_NEEDED);
    }
    if (!cluster.isRunning(preferred) || !partition.inSyncReplicas().contains(preferred)) {
      throw new Refusal(ErrorCode.PREFERRED_LEADER_NOT_AVAILABLE);
    }
    settle(change(partition).prefer(preferred));
  }

  /** Gives a partition that has no leader any running replica, or refuses. */
  public void electUnclean(Partition partition) {
    if (partition.leader() != Partition.NO_LEADER) {
      throw new Refusal(ErrorCode.ELECTION_NOT_NEEDED);
    }
    settle(change(partition).allowUnclean());
    if (partition.leader() == Partition.NO_LEADER) {
      throw new Refusal(ErrorCode.ELIGIBLE_LEADERS_NOT_AVAILABLE);
    }
  }

  /**
   * Moves a partition. Copying takes no time, so only a stopped or paused node can make it wait.
   */
  public void reassign(Partition partition, List<Integer> target) {
    settle(change(partition).moveTo(target));
    scheduleChores();
  }

  public void cancelReassignment(Partition partition) {
    settle(change(partition).revertMove());
  }

  private void endSession(int nodeId) {
    if (node(nodeId).state() == ClusterNode.State.CRASHED) {
      time.cancel(new Session(nodeId));
      node(nodeId).setState(ClusterNode.State.DOWN_AFTER_CRASH);
      settleAllOf(nodeId);
    }
  }

  // A follower that lacks nothing stays in sync, so Kafka looks again every half period.
  private void dropWhereBehind(int nodeId) {
    node(nodeId).laggedTooLong();
    settleAllOf(nodeId);
    time.scheduleCheck(
        node(nodeId),
        Math.max(1, broker.getLong("replica.lag.time.max.ms") / 2),
        () -> dropWhereBehind(nodeId));
  }

  private void settleAllOf(int nodeId) {
    partitionsOf(nodeId).forEach(partition -> settle(change(partition)));
    scheduleChores();
  }

  private void settle(PartitionChange change) {
    Partition partition = change.partition();
    int epoch = partition.leaderEpoch();
    apply(change);
    apply(
        change(partition)
            .follow(
                replica -> replication.isCaughtUp(partition, replica),
                replica -> replication.isTooSlow(partition, replica)));
    cluster.releaseWatermarkIfSafe(partition);
    if (partition.leaderEpoch() != epoch) {
      cluster.leaderChanged(partition);
    }
  }

  private void apply(PartitionChange change) {
    Partition partition = change.partition();
    List<Integer> replicas = partition.replicas();
    replication.freeze(partition);
    change.apply();
    replication.resume(partition, replicas);
  }

  private ClusterNode node(int nodeId) {
    return cluster.nodes().get(nodeId);
  }

  private List<Partition> partitionsOf(int nodeId) {
    return partitions().stream()
        .filter(partition -> partition.replicas().contains(nodeId))
        .toList();
  }

  private record Session(int nodeId) {}

  private PartitionChange change(Partition partition) {
    return new PartitionChange(partition, cluster::isRunning, features.tracksEligibleLeaders());
  }

  /** Kafka runs both on a period. Here each has a timer only while there is something for it. */
  private void scheduleChores() {
    if (broker.getBoolean("auto.leader.rebalance.enable")
        && partitions().stream().anyMatch(Leadership::awaitsPreferred)) {
      schedule(
          Chore.BALANCE,
          TimeUnit.SECONDS.toMillis(broker.getLong("leader.imbalance.check.interval.seconds")),
          () ->
              partitions().stream()
                  .filter(Leadership::awaitsPreferred)
                  .forEach(this::electPreferred));
    }
    // A topic may come to allow unclean elections while it has no leader.
    if (partitions().stream().anyMatch(this::awaitsUnclean)) {
      schedule(
          Chore.UNCLEAN_ELECTION,
          broker.getLong("unclean.leader.election.interval.ms"),
          () ->
              partitions().stream()
                  .filter(this::awaitsUnclean)
                  .forEach(partition -> settle(change(partition))));
    }
  }

  private void schedule(Chore chore, long delayMillis, Runnable work) {
    if (!time.isScheduled(chore)) {
      time.scheduleCheck(
          chore,
          Math.max(1, delayMillis),
          () -> {
            work.run();
            scheduleChores();
          });
    }
  }

  private static boolean awaitsPreferred(Partition partition) {
    int preferred = partition.replicas().get(0);
    return partition.leader() != Partition.NO_LEADER
        && partition.leader() != preferred
        && partition.inSyncReplicas().contains(preferred);
  }

  private boolean awaitsUnclean(Partition partition) {
    return partition.leader() == Partition.NO_LEADER
        && partition.replicas().stream().anyMatch(cluster::isRunning);
  }

  private List<Partition> partitions() {
    return cluster.topics().stream().flatMap(topic -> topic.partitions().stream()).toList();
  }

  private enum Chore {
    BALANCE,
    UNCLEAN_ELECTION
  }
}
