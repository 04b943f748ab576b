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

  public Leadership(Cluster cluster, Features features, Settings broker, BrokerTime time) {
    this.cluster = cluster;
    this.features = features;
    this.broker = broker;
    this.time = time;
  }

  public void stopNode(int nodeId) {
    setRunning(nodeId, false);
  }

  public void startNode(int nodeId) {
    setRunning(nodeId, true);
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
    partition.beginEpoch(preferred);
    cluster.leaderChanged(partition);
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

  /** Moves a partition. There is nothing to copy, so only a stopped node can make it wait. */
  public void reassign(Partition partition, List<Integer> target) {
    settle(change(partition).moveTo(target));
    scheduleChores();
  }

  public void cancelReassignment(Partition partition) {
    settle(change(partition).revertMove());
  }

  private void setRunning(int nodeId, boolean running) {
    cluster.setRunning(nodeId, running);
    partitions().stream()
        .filter(partition -> partition.replicas().contains(nodeId))
        .forEach(partition -> settle(change(partition)));
    scheduleChores();
  }

  private void settle(PartitionChange change) {
    Partition partition = change.partition();
    int epoch = partition.leaderEpoch();
    change.apply();
    // Followers share the leader's log, so they catch up as soon as there is a leader.
    change(partition).catchUp().apply();
    cluster.releaseWatermarkIfSafe(partition);
    if (partition.leaderEpoch() != epoch) {
      cluster.leaderChanged(partition);
    }
  }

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
