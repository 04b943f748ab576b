package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.internal.group.Groups;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.coordinator.group.generated.GroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.GroupMetadataValue;

/** A classic group's phase and generation, and the record that stores them with its members. */
final class ClassicState {
  private final String groupId;
  private final Groups groups;
  private final Roster roster;
  private Phase phase = Phase.EMPTY;
  private long phaseSince;
  private Generation generation = Generation.NONE;
  private boolean partitionsAdded;

  ClassicState(String groupId, Groups groups, Roster roster) {
    this.groupId = groupId;
    this.groups = groups;
    this.roster = roster;
    this.phaseSince = groups.time().now();
  }

  Phase phase() {
    return phase;
  }

  long phaseSince() {
    return phaseSince;
  }

  Generation generation() {
    return generation;
  }

  /** Whether a subscribed topic has gained partitions in this generation. */
  boolean werePartitionsAdded() {
    return partitionsAdded;
  }

  void notePartitionsAdded() {
    partitionsAdded = true;
  }

  void prepareRebalance() {
    moveTo(Phase.PREPARING_REBALANCE);
  }

  /** Ends the round of joins with the members that the group has now. */
  void nextGeneration() {
    generation = Generation.of(generation.id() + 1, roster);
    partitionsAdded = false;
    moveTo(roster.members().isEmpty() ? Phase.EMPTY : Phase.COMPLETING_REBALANCE);
  }

  /** Stores the assignment that the members have just been given. */
  void completeRebalance() {
    persist();
    moveTo(Phase.STABLE);
  }

  /** Makes a new group stable at once, with members that were given their assignment elsewhere. */
  void resumeAt(int generationId) {
    generation = Generation.of(generationId, roster);
    phase = Phase.STABLE;
  }

  GroupMetadataValue stored() {
    GroupMetadataValue value =
        new GroupMetadataValue()
            .setProtocolType(Objects.requireNonNullElse(roster.protocolType(), ""))
            .setGeneration(generation.id())
            .setProtocol(generation.protocolName())
            .setLeader(roster.leaderId())
            .setCurrentStateTimestamp(phaseSince);
    for (ClassicMember member : roster.members()) {
      value
          .members()
          .add(
              new GroupMetadataValue.MemberMetadata()
                  .setMemberId(member.id)
                  .setGroupInstanceId(member.instanceId)
                  .setClientId(member.clientId)
                  .setClientHost(member.host)
                  .setRebalanceTimeout(member.metadata().rebalanceTimeoutMillis())
                  .setSessionTimeout(member.metadata().sessionTimeoutMillis())
                  .setSubscription(member.metadata().bytesFor(generation.protocolName()))
                  .setAssignment(member.assignment()));
    }
    return value;
  }

  boolean fitsInTheLog() {
    return groups.log().fits(groupId, List.of(groups.log().entry(key(), stored(), 3)));
  }

  void persist() {
    groups.log().write(groupId, List.of(groups.log().entry(key(), stored(), 3)));
  }

  void erase() {
    groups.log().write(groupId, List.of(groups.log().tombstone(key())));
  }

  private GroupMetadataKey key() {
    return new GroupMetadataKey().setGroup(groupId);
  }

  private void moveTo(Phase next) {
    if (!next.mayFollow(phase)) {
      throw new IllegalStateException(
          "Group " + groupId + " cannot go from " + phase + " to " + next);
    }
    phase = next;
    phaseSince = groups.time().now();
  }
}
