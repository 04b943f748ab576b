package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the replicas of new partitions, and checks those that a client chooses. */
public final class Placement {
  /** Kafka's controller refuses to make more partitions than this in one request. */
  public static final int MAX_PARTITIONS_AT_ONCE = 10_000;

  private final List<ClusterNode> nodes;
  private int turn;

  Placement(List<ClusterNode> nodes) {
    this.nodes = nodes;
  }

  /**
   * Running nodes take turns to lead, and replicas go to as many racks as they can. Within that,
   * stopped nodes are used only if there are too few others.
   */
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
    List<ClusterNode> running = new ArrayList<>();
    List<ClusterNode> stopped = new ArrayList<>();
    for (ClusterNode node : acrossRacks(nodes, nodes.size())) {
      (node.isRunning() ? running : stopped).add(node);
    }
    List<List<Integer>> byTurn = new ArrayList<>();
    for (int first = 0; first < Math.max(1, running.size()); first++) {
      List<ClusterNode> order = new ArrayList<>(running);
      Collections.rotate(order, -first);
      order.addAll(stopped);
      List<Integer> replicas = new ArrayList<>();
      for (ClusterNode node : acrossRacks(order, replicationFactor)) {
        replicas.add(node.id());
      }
      byTurn.add(List.copyOf(replicas));
    }
    List<List<Integer>> placement = new ArrayList<>();
    for (int partition = 0; partition < partitions; partition++) {
      placement.add(byTurn.get(turn % byTurn.size()));
      turn = (turn + 1) % byTurn.size();
    }
    return placement;
  }

  /** Takes one node of each rack, then a second of each, and so on, keeping the given order. */
  private static List<ClusterNode> acrossRacks(List<ClusterNode> order, int count) {
    List<ClusterNode> taken = new ArrayList<>();
    Set<ClusterNode> left = new LinkedHashSet<>(order);
    while (taken.size() < count) {
      Set<@Nullable String> racks = new HashSet<>();
      for (ClusterNode node : List.copyOf(left)) {
        if (racks.add(node.rack())) {
          taken.add(node);
          left.remove(node);
        }
      }
    }
    return taken.subList(0, count);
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
