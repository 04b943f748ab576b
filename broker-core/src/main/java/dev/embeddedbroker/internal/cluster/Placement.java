package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Chooses the replicas of new partitions, and checks those that a client chooses. */
public final class Placement {
  /** Kafka's controller refuses to make more partitions than this in one request. */
  public static final int MAX_PARTITIONS_AT_ONCE = 10_000;

  private final List<ClusterNode> nodes;
  private int turn;

  Placement(List<ClusterNode> nodes) {
    this.nodes = nodes;
  }

  /** Running nodes take turns to lead. Stopped ones are used only if there are too few others. */
  List<List<Integer>> choose(int partitions, int replicationFactor) {
    if (replicationFactor > nodes.size()) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICATION_FACTOR,
          "The target replication factor of "
              + replicationFactor
              + " cannot be reached because only "
              + nodes.size()
              + " broker(s) are registered or some brokers have all their log directories cordoned.");
    }
    List<Integer> running = new ArrayList<>();
    List<Integer> stopped = new ArrayList<>();
    for (ClusterNode node : nodes) {
      (node.isRunning() ? running : stopped).add(node.id());
    }
    List<List<Integer>> placement = new ArrayList<>();
    for (int partition = 0; partition < partitions; partition++) {
      List<Integer> order = new ArrayList<>(running);
      Collections.rotate(order, -turn);
      order.addAll(stopped);
      placement.add(List.copyOf(order.subList(0, replicationFactor)));
      turn = (turn + 1) % Math.max(1, running.size());
    }
    return placement;
  }

  /** Refuses replicas that are none, unknown or repeated. */
  public void check(List<Integer> replicas) {
    if (replicas.isEmpty()) {
      throw invalid("an empty replica list.");
    }
    int previous = -1;
    for (int id : replicas.stream().sorted().toList()) {
      if (id < 0 || id >= nodes.size()) {
        throw invalid("broker " + id + ", but no such broker is registered.");
      }
      if (id == previous) {
        throw invalid("the broker " + id + " more than once.");
      }
      previous = id;
    }
  }

  /** A new partition must also match its topic's others, and have a node to lead it. */
  public void checkNew(int index, List<Integer> replicas, int replicationFactor) {
    check(replicas);
    if (replicas.size() != replicationFactor) {
      throw invalid(
          "a partition with "
              + replicas.size()
              + " replica(s), but this is not consistent with previous partitions, which have "
              + replicationFactor
              + " replica(s).");
    }
    if (replicas.stream().noneMatch(id -> nodes.get(id).isRunning())) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICA_ASSIGNMENT,
          "All brokers specified in the manual partition assignment for partition "
              + index
              + " are fenced or in controlled shutdown.");
    }
  }

  private static Refusal invalid(String what) {
    return new Refusal(
        ErrorCode.INVALID_REPLICA_ASSIGNMENT, "The manual partition assignment includes " + what);
  }
}
