package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What groups of every protocol have in common. A method that refuses throws a Refusal. */
public interface GroupState {
  /**
   * That of a member that a test adds. It sorts first, so assignors give it the first partitions.
   */
  String RIVAL_CLIENT_ID = "0-rival";

  String id();

  /** The group's type as ListGroups names it: classic, consumer, share or streams. */
  String type();

  String protocolType();

  /** The state as ListGroups names it, such as {@code PreparingRebalance}. */
  String stateName();

  List<MemberValue> members();

  boolean isEmpty();

  /** Whether no rebalance is under way and every member has been given its assignment. */
  boolean isStable();

  /** What keeps the group from being assigned anything, if it is not its members. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /** Refuses a commit from one who is not, or is no longer, entitled to it. */
  void checkCommit(Committer committer, Collection<PartitionId> partitions);

  /** Refuses an OffsetFetch that names a member or epoch that is out of date. */
  default void checkOffsetFetch(@Nullable String memberId, int memberEpoch) {}

  /** Refuses an OffsetDelete if the group cannot tell which offsets are in use. */
  default void checkOffsetDelete() {}

  boolean isSubscribedTo(String topic);

  /** The topics that its members are known to subscribe to, which need not exist. */
  Set<String> subscribedTopics();

  /**
   * The time from which the retention of an offset runs, or none while it is kept for good.
   *
   * @param committedAt when the offset was committed, on the broker's clock
   */
  default OptionalLong offsetAgesFrom(String topic, long committedAt) {
    return isSubscribedTo(topic) ? OptionalLong.empty() : OptionalLong.of(committedAt);
  }

  /** Whether the group goes once it is empty and has no offsets. A share group never does. */
  default boolean expires() {
    return true;
  }

  /** A topic was created, was deleted or gained partitions. */
  default void topicChanged(ClusterTopic topic) {}

  /** The group's partition of {@code __consumer_offsets} has another leader, or none. */
  default void coordinatorChanged() {}

  /** Starts a rebalance that no member asked for. */
  void forceRebalance();

  /** Removes a member, which learns of it with its next request. Returns whether it was there. */
  boolean evict(String memberId);

  /** {@link Groups#isRebalanceHeld} has turned false, so a rebalance that was ready may finish. */
  void rebalanceReleased();

  /** The group is gone: cancel its timers and write its tombstones. */
  void deleted();
}
