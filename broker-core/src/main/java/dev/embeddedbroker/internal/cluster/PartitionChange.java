package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step in a partition's replicas, ISR and leader, by the rules of Kafka's controller. */
final class PartitionChange {
  private final Partition partition;
  private final IntPredicate running;
  private final boolean tracksEligible;
  private List<Integer> replicas;
  private List<Integer> inSync;
  private Partition.@Nullable Reassignment move;
  private boolean unclean;
  private int wanted = Partition.NO_LEADER;

  PartitionChange(Partition partition, IntPredicate running, boolean tracksEligible) {
    this.partition = partition;
    this.running = running;
    this.tracksEligible = tracksEligible;
    replicas = partition.replicas();
    move = partition.reassignment();
    unclean = partition.topic().config().getBoolean("unclean.leader.election.enable");
    inSync = partition.inSyncReplicas().stream().filter(running::test).toList();
    if (inSync.isEmpty() && !tracksEligible) {
      // Before KIP-966 the ISR never empties: its last member is how the next leader is known.
      inSync = partition.inSyncReplicas();
    }
  }

  Partition partition() {
    return partition;
  }

  PartitionChange allowUnclean() {
    unclean = true;
    return this;
  }

  /** Takes the followers that have all of the leader's log, and those that have lagged too long. */
  PartitionChange follow(IntPredicate caughtUp, IntPredicate tooSlow) {
    if (partition.leader() != Partition.NO_LEADER) {
      inSync =
          union(inSync, replicas.stream().filter(caughtUp::test).toList()).stream()
              .filter(node -> node == partition.leader() || !tooSlow.test(node))
              .toList();
    }
    return this;
  }

  PartitionChange prefer(int leader) {
    wanted = leader;
    return this;
  }

  /**
   * A node that did not stop cleanly may have lost records, so it is no longer eligible (KIP-966).
   */
  PartitionChange distrust(int node) {
    partition.setInSync(
        partition.inSyncReplicas(), without(partition.eligibleLeaders(), List.of(node)));
    return this;
  }

  PartitionChange moveTo(List<Integer> target) {
    List<Integer> settled = move == null ? replicas : without(replicas, move.adding());
    List<Integer> adding = without(target, settled).stream().sorted().toList();
    List<Integer> removing = without(replicas, target).stream().sorted().toList();
    replicas = union(target, removing);
    move =
        adding.isEmpty() && removing.isEmpty()
            ? null
            : new Partition.Reassignment(adding, removing);
    return this;
  }

  PartitionChange revertMove() {
    if (move == null) {
      throw new Refusal(ErrorCode.NO_REASSIGNMENT_IN_PROGRESS);
    }
    replicas = without(replicas, move.adding());
    inSync = without(inSync, move.adding());
    move = null;
    if (inSync.isEmpty() && !unclean) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICA_ASSIGNMENT,
          "Unable to revert partition assignment for "
              + partition.topic().name()
              + ":"
              + partition.index()
              + " because it would require an unclean leader election.");
    }
    return this;
  }

  void apply() {
    finishMoveIfCaughtUp();
    boolean lostReplica = !replicas.containsAll(partition.replicas());
    partition.setReplicas(replicas, move);
    List<Integer> eligible = eligible();
    int leader = elect(eligible);
    if (leader != Partition.NO_LEADER && !inSync.contains(leader)) {
      inSync = List.of(leader);
      eligible = eligible.contains(leader) ? without(eligible, inSync) : List.of();
    }
    partition.setInSync(inSync, eligible);
    if (leader != partition.leader() || lostReplica) {
      partition.beginEpoch(leader);
    }
  }

  private void finishMoveIfCaughtUp() {
    if (move == null) {
      return;
    }
    List<Integer> target = without(replicas, move.removing());
    List<Integer> caughtUp = without(inSync, move.removing());
    List<Integer> awaited = move.adding().size() < move.removing().size() ? target : move.adding();
    if (!caughtUp.isEmpty() && caughtUp.containsAll(awaited)) {
      replicas = target;
      inSync = caughtUp;
      move = null;
    }
  }

  /** Below the minimum nothing more is committed, so whoever leaves the ISR then stays complete. */
  private List<Integer> eligible() {
    if (inSync.size() >= partition.minInSync() || !(tracksEligible || inSync.isEmpty())) {
      return List.of();
    }
    return without(union(partition.eligibleLeaders(), partition.inSyncReplicas()), inSync).stream()
        .filter(replicas::contains)
        .sorted()
        .toList();
  }

  private int elect(List<Integer> eligible) {
    List<Integer> clean =
        !inSync.isEmpty() ? inSync : !eligible.isEmpty() ? eligible : partition.lastKnownLeader();
    List<Integer> candidates =
        union(List.of(wanted, partition.leader()), replicas).stream()
            .filter(node -> replicas.contains(node) && running.test(node))
            .toList();
    return candidates.stream()
        .filter(clean::contains)
        .findFirst()
        .orElse(unclean && !candidates.isEmpty() ? candidates.get(0) : Partition.NO_LEADER);
  }

  private static List<Integer> union(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  private static List<Integer> without(List<Integer> all, List<Integer> unwanted) {
    return all.stream().filter(node -> !unwanted.contains(node)).toList();
  }
}
