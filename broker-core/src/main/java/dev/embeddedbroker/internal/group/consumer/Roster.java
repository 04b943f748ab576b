package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.group.epoch.Members;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import java.util.HashSet;
import java.util.Set;

/** The members of a consumer group, and who holds each partition. */
final class Roster extends Members<ConsumerMember> {
  private final Set<PartitionKey> held = new HashSet<>();

  Roster(String groupId) {
    super(ConsumerGroup.TYPE, groupId);
  }

  boolean isHeld(PartitionKey partition) {
    return held.contains(partition);
  }

  /** Adds the member, if it is new. */
  void setProfile(ConsumerMember member, Profile profile) {
    String formerInstanceId = member.instanceId();
    member.profile = profile;
    put(member, formerInstanceId);
  }

  void setProgress(ConsumerMember member, Progress progress) {
    member.held().forEach(held::remove);
    member.progress = progress;
    held.addAll(member.held());
  }

  @Override
  public void remove(ConsumerMember member) {
    super.remove(member);
    member.held().forEach(held::remove);
  }
}
