package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.Rebalancer;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A share group (KIP-932), whose members read the same partitions at once and acknowledge record by
 * record. This class holds the parts, which reach each other through it.
 */
public final class ShareGroup implements GroupState, OwnOffsets {
  public static final String TYPE = "share";

  final Groups groups;
  final TopicDescriber topics;
  final ShareRecords records;
  final DeadLetters deadLetters;
  final Rebalancer rebalancer;
  final ShareAssignment assignment = new ShareAssignment(this);
  final ShareMembers members = new ShareMembers(this);
  private final Map<PartitionKey, SharePartition> partitions = new LinkedHashMap<>();
  private final String id;
  private boolean mayLackPartitions;

  ShareGroup(Groups groups, Features features, String id) {
    this.groups = groups;
    this.id = id;
    this.topics = new TopicDescriber(groups.cluster());
    this.records = new ShareRecords(groups.log(), id);
    this.deadLetters = new DeadLetters(groups, features, id);
    this.rebalancer = new Rebalancer(groups, this, assignment);
  }

  public int epoch() {
    return rebalancer.epoch();
  }

  public int targetEpoch() {
    return rebalancer.targetEpoch();
  }

  public Collection<ShareMember> roster() {
    return members.all();
  }

  public @Nullable SharePartition partition(PartitionKey key) {
    return partitions.get(key);
  }

  public List<SharePartition> partitions() {
    return List.copyOf(partitions.values());
  }

  /** Drops all that the group knows of the topic. Returns whether it knew anything. */
  public boolean forget(ClusterTopic topic) {
    boolean knew = false;
    for (Partition partition : topic.partitions()) {
      SharePartition gone = partitions.remove(keyOf(partition));
      if (gone != null) {
        gone.delete();
        knew = true;
      }
    }
    return knew;
  }

  public void requireEmpty() {
    if (!isEmpty()) {
      throw new Refusal(ErrorCode.NON_EMPTY_GROUP, Refusal.stockMessage(ErrorCode.NON_EMPTY_GROUP));
    }
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public String protocolType() {
    return TYPE;
  }

  @Override
  public String stateName() {
    return isEmpty() ? "Empty" : "Stable";
  }

  @Override
  public List<MemberValue> members() {
    return roster().stream().map(this::valueOf).toList();
  }

  @Override
  public boolean isEmpty() {
    return roster().isEmpty();
  }

  @Override
  public boolean isStable() {
    return !isEmpty() && assignment.isSettled();
  }

  @Override
  public void checkCommit(Committer committer, Collection<PartitionId> committed) {
    throw hasNoOffsets();
  }

  @Override
  public void checkOffsetDelete() {
    throw hasNoOffsets();
  }

  @Override
  public boolean isSubscribedTo(String topic) {
    return roster().stream().anyMatch(member -> member.profile.topics().contains(topic));
  }

  @Override
  public boolean expires() {
    return false;
  }

  @Override
  public void topicChanged(ClusterTopic topic) {
    boolean exists = groups.cluster().topic(topic.id()) != null;
    if (isSubscribedTo(topic.name())) {
      rebalancer.trigger(
          exists && knows(topic)
              ? RebalanceCause.PARTITIONS_ADDED
              : RebalanceCause.SUBSCRIPTION_CHANGED,
          null);
      subscriptionsChanged();
    }
    if (!exists) {
      forget(topic);
    }
  }

  @Override
  public void coordinatorChanged() {
    members.restartTimers(groups.hasCoordinator(id));
  }

  @Override
  public void forceRebalance() {
    if (!isEmpty()) {
      rebalancer.trigger(RebalanceCause.FORCED, null);
      rebalanceReleased();
    }
  }

  @Override
  public boolean evict(String memberId) {
    ShareMember member = members.find(memberId);
    if (member != null) {
      members.remove(member, RebalanceCause.MEMBER_EVICTED);
    }
    return member != null;
  }

  @Override
  public void rebalanceReleased() {
    assignment.assignIfDue();
    commit();
  }

  @Override
  public void deleted() {
    List<SharePartition> gone = partitions();
    partitions.clear();
    gone.forEach(SharePartition::delete);
    records.groupGone();
    records.flush();
  }

  @Override
  public SortedMap<PartitionId, Long> startOffsets() {
    SortedMap<PartitionId, Long> starts = new TreeMap<>();
    for (SharePartition each : partitions.values()) {
      if (each.start() != SharePartition.NO_OFFSET) {
        starts.put(each.partition().id(), each.start());
      }
    }
    return starts;
  }

  @Override
  public SortedMap<PartitionId, Long> lag() {
    Set<String> subscribed = groups.subscriptions().of(this);
    SortedMap<PartitionId, Long> lag = new TreeMap<>();
    for (SharePartition each : partitions.values()) {
      PartitionId partition = each.partition().id();
      if (each.start() != SharePartition.NO_OFFSET || subscribed.contains(partition.topic())) {
        lag.put(partition, each.lag());
      }
    }
    return lag;
  }

  @Override
  public void restartAt(Partition partition, long offset) {
    open(partition, offset).restartAt(offset);
    if (offset != SharePartition.NO_OFFSET) {
      startMoved(partition, offset);
    }
  }

  @Override
  public void recordsHidden() {
    partitions.values().forEach(SharePartition::skipHidden);
  }

  public static PartitionKey keyOf(Partition partition) {
    return new PartitionKey(partition.topic().id(), partition.index());
  }

  void subscriptionsChanged() {
    mayLackPartitions = true;
  }

  /** Starts to keep track of the subscribed partitions that are new. Returns whether any was. */
  boolean openSubscribedPartitions() {
    if (!mayLackPartitions) {
      return false;
    }
    mayLackPartitions = false;
    int before = partitions.size();
    for (String name : subscribedTopics()) {
      ClusterTopic topic = groups.cluster().topic(name);
      if (topic != null) {
        // Nothing is skipped on a partition that is added to a topic which the group already reads.
        long start = knows(topic) ? 0 : SharePartition.NO_OFFSET;
        topic.partitions().forEach(partition -> open(partition, start));
      }
    }
    if (partitions.size() > before) {
      assignment.partitionsReady();
    }
    return partitions.size() > before;
  }

  @Override
  public Set<String> subscribedTopics() {
    Set<String> names = new TreeSet<>();
    roster().forEach(member -> names.addAll(member.profile.topics()));
    return names;
  }

  void startMoved(Partition partition, long offset) {
    groups.listeners().offsetsCommitted(id, Map.of(partition.id(), offset));
  }

  /** Ends an operation: writes its records, and tells of a rebalance that it has finished. */
  void commit() {
    records.flush();
    rebalancer.finishIfDone();
  }

  Settings config() {
    return groups.configs().group(id);
  }

  MemberValue valueOf(ShareMember member) {
    return new MemberValue(
        member.id(), member.profile.clientId(), Optional.empty(), topics.named(member.assigned));
  }

  private SharePartition open(Partition partition, long start) {
    return partitions.computeIfAbsent(
        keyOf(partition), key -> new SharePartition(this, partition, start));
  }

  private boolean knows(ClusterTopic topic) {
    return topic.partitions().stream()
        .anyMatch(partition -> partitions.containsKey(keyOf(partition)));
  }

  private Refusal hasNoOffsets() {
    return new Refusal(ErrorCode.GROUP_ID_NOT_FOUND, "Group " + id + " is not a consumer group.");
  }
}
