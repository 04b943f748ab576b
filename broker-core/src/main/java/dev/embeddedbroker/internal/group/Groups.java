package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The groups of all protocols, which share one space of ids, and what they all work with. */
public final class Groups implements ClusterListener {
  private final Map<String, GroupState> byId = new LinkedHashMap<>();
  private final Set<String> held = new HashSet<>();
  private final GroupListeners listeners = new GroupListeners();
  private final LastSubscriptions subscriptions = new LastSubscriptions();
  private final Cluster cluster;
  private final Configs configs;
  private final BrokerTime time;
  private final GroupLog log;
  private final Offsets offsets;

  private final Arrivals arrivals;

  public Groups(Cluster cluster, Configs configs, BrokerTime time) {
    this.cluster = cluster;
    this.configs = configs;
    this.time = time;
    this.arrivals = new Arrivals(time.real());
    this.log = new GroupLog(cluster, time);
    this.offsets = new Offsets(cluster, log, listeners);
    listeners.add(subscriptions);
  }

  public LastSubscriptions subscriptions() {
    return subscriptions;
  }

  public Cluster cluster() {
    return cluster;
  }

  public Configs configs() {
    return configs;
  }

  public BrokerTime time() {
    return time;
  }

  public GroupLog log() {
    return log;
  }

  public Offsets offsets() {
    return offsets;
  }

  public GroupListeners listeners() {
    return listeners;
  }

  public @Nullable GroupState find(String groupId) {
    return byId.get(groupId);
  }

  /** Refuses a group that is missing or of another type. */
  public <G extends GroupState> G require(String groupId, Class<G> type, String typeName) {
    GroupState group = byId.get(groupId);
    if (!type.isInstance(group)) {
      throw new Refusal(
          ErrorCode.GROUP_ID_NOT_FOUND,
          "Group "
              + groupId
              + (group == null ? " not found." : " is not a " + typeName + " group."));
    }
    return type.cast(group);
  }

  public List<GroupState> all() {
    return List.copyOf(byId.values());
  }

  /** Adds a group, or puts it in the place of one that it has migrated from. Offsets stay. */
  public void put(GroupState group) {
    byId.put(group.id(), group);
  }

  /** Deletes a group and its offsets. */
  public void delete(GroupState group) {
    offsets.delete(group.id(), partition -> true);
    byId.remove(group.id());
    group.deleted();
    listeners.groupDeleted(group.id());
  }

  public boolean isCoordinator(String groupId, Caller caller) {
    return cluster.homeOf(InternalTopic.OFFSETS, groupId).leader() == caller.nodeId();
  }

  public boolean hasCoordinator(String groupId) {
    return cluster.isRunning(cluster.homeOf(InternalTopic.OFFSETS, groupId).leader());
  }

  public void requireCoordinator(String groupId, Caller caller) {
    cluster.requireCoordinator(InternalTopic.OFFSETS, groupId, caller.nodeId());
  }

  /** For the requests that, unlike commits, take no empty group id. */
  public void requireIdAndCoordinator(String groupId, Caller caller) {
    if (groupId.isEmpty()) {
      throw new Refusal(ErrorCode.INVALID_GROUP_ID);
    }
    requireCoordinator(groupId, caller);
  }

  public Arrivals arrivals() {
    return arrivals;
  }

  /** While this holds, a rebalance of the group may start but gives out no new assignment. */
  public boolean isRebalanceHeld(String groupId) {
    return held.contains(groupId);
  }

  public void holdRebalance(String groupId) {
    held.add(groupId);
  }

  public void releaseRebalance(String groupId) {
    GroupState group = byId.get(groupId);
    if (held.remove(groupId) && group != null) {
      group.rebalanceReleased();
    }
  }

  @Override
  public void topicCreated(ClusterTopic topic) {
    all().forEach(group -> group.topicChanged(topic));
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    all().forEach(group -> group.topicChanged(topic));
  }

  @Override
  public void partitionsAdded(ClusterTopic topic) {
    all().forEach(group -> group.topicChanged(topic));
  }

  @Override
  public void leaderChanged(Partition partition) {
    if (partition.id().topic().equals(InternalTopic.OFFSETS.topicName())) {
      for (GroupState group : all()) {
        if (cluster.homeOf(InternalTopic.OFFSETS, group.id()) == partition) {
          group.coordinatorChanged();
        }
      }
    }
  }
}
