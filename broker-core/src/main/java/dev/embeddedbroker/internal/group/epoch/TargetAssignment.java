package dev.embeddedbroker.internal.group.epoch;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;

/** Where each partition should end up, as one of Kafka's server-side assignors has decided. */
public final class TargetAssignment {
  private final Map<String, Map<Uuid, Set<Integer>>> byMember = new HashMap<>();

  /** The member's partitions by topic. The assignors copy only maps of these immutable classes. */
  public Map<Uuid, Set<Integer>> of(String memberId) {
    Map<Uuid, Set<Integer>> partitions = byMember.get(memberId);
    return Collections.unmodifiableMap(partitions == null ? Map.of() : partitions);
  }

  public Set<PartitionKey> keysOf(String memberId) {
    return PartitionKey.flatten(of(memberId));
  }

  public void put(String memberId, Collection<PartitionKey> keys) {
    Map<Uuid, Set<Integer>> partitions = new HashMap<>();
    keys.forEach(
        key -> partitions.computeIfAbsent(key.topicId(), id -> new HashSet<>()).add(key.index()));
    byMember.put(memberId, partitions);
  }

  public void remove(String memberId) {
    byMember.remove(memberId);
  }

  /** Runs the assignor, and returns the members whose partitions are new or different. */
  public List<String> compute(
      PartitionAssignor assignor,
      Map<String, Subscriber> members,
      SubscriptionType type,
      TopicDescriber topics) {
    return compute(assignor, members, type, topics, key -> true);
  }

  /** The same, where only some partitions may be assigned. */
  public List<String> compute(
      PartitionAssignor assignor,
      Map<String, Subscriber> members,
      SubscriptionType type,
      TopicDescriber topics,
      Predicate<PartitionKey> assignable) {
    Map<String, MemberAssignment> result =
        assignor.assign(new Spec(members, type, assignable), topics).members();
    List<String> changed = new ArrayList<>();
    for (String memberId : members.keySet()) {
      MemberAssignment assignment = result.get(memberId);
      Map<Uuid, Set<Integer>> partitions = assignment == null ? Map.of() : assignment.partitions();
      if (!partitions.equals(byMember.get(memberId))) {
        byMember.put(memberId, new HashMap<>(partitions));
        changed.add(memberId);
      }
    }
    return changed;
  }

  /** What an assignor knows of a member. */
  public record Subscriber(
      Optional<String> rackId, Optional<String> instanceId, Set<Uuid> subscribedTopicIds)
      implements MemberSubscription {}

  private final class Spec implements GroupSpec {
    private final Map<String, Subscriber> members;
    private final SubscriptionType type;
    private final Predicate<PartitionKey> assignable;
    private final Map<Uuid, BitSet> assigned = new HashMap<>();

    Spec(
        Map<String, Subscriber> members,
        SubscriptionType type,
        Predicate<PartitionKey> assignable) {
      this.assignable = assignable;
      this.members = members;
      this.type = type;
      for (Map<Uuid, Set<Integer>> partitions : byMember.values()) {
        partitions.forEach(
            (topicId, indexes) ->
                indexes.forEach(assigned.computeIfAbsent(topicId, id -> new BitSet())::set));
      }
    }

    @Override
    public Collection<String> memberIds() {
      return members.keySet();
    }

    @Override
    public SubscriptionType subscriptionType() {
      return type;
    }

    @Override
    public boolean isPartitionAssigned(Uuid topicId, int partition) {
      BitSet indexes = assigned.get(topicId);
      return indexes != null && indexes.get(partition);
    }

    @Override
    public boolean isPartitionAssignable(Uuid topicId, int partition) {
      return assignable.test(new PartitionKey(topicId, partition));
    }

    @Override
    public MemberSubscription memberSubscription(String memberId) {
      return Objects.requireNonNull(members.get(memberId));
    }

    @Override
    public MemberAssignment memberAssignment(String memberId) {
      Map<Uuid, Set<Integer>> partitions = of(memberId);
      return () -> partitions;
    }
  }
}
