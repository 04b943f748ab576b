package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The members of a consumer group, by member id and instance id, and who holds each partition. */
final class Roster {
  private final Map<String, ConsumerMember> byId = new LinkedHashMap<>();
  private final Map<String, ConsumerMember> byInstanceId = new HashMap<>();
  private final Set<PartitionKey> held = new HashSet<>();
  private final String groupId;

  Roster(String groupId) {
    this.groupId = groupId;
  }

  Collection<ConsumerMember> all() {
    return Collections.unmodifiableCollection(byId.values());
  }

  int size() {
    return byId.size();
  }

  @Nullable ConsumerMember find(String memberId) {
    return byId.get(memberId);
  }

  @Nullable ConsumerMember findStatic(@Nullable String instanceId) {
    return byInstanceId.get(instanceId);
  }

  ConsumerMember require(String memberId) {
    ConsumerMember member = byId.get(memberId);
    if (member == null) {
      throw new Refusal(
          ErrorCode.UNKNOWN_MEMBER_ID,
          "Member " + memberId + " is not a member of group " + groupId + ".");
    }
    return member;
  }

  /** Finds the sender of a request, and fences one whose instance id has passed to another. */
  ConsumerMember require(String memberId, @Nullable String instanceId) {
    if (instanceId == null) {
      return require(memberId);
    }
    ConsumerMember member = requireStatic(instanceId);
    if (!member.id().equals(memberId)) {
      throw new Refusal(
          ErrorCode.FENCED_INSTANCE_ID,
          "Static member "
              + memberId
              + " with instance id "
              + instanceId
              + " was fenced by member "
              + member.id()
              + ".");
    }
    return member;
  }

  ConsumerMember requireStatic(String instanceId) {
    ConsumerMember member = byInstanceId.get(instanceId);
    if (member == null) {
      throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID, "Instance id " + instanceId + " is unknown.");
    }
    return member;
  }

  void requireRoom(String memberId, @Nullable String instanceId, int maxSize) {
    if (size() >= maxSize && find(memberId) == null && findStatic(instanceId) == null) {
      throw new Refusal(
          ErrorCode.GROUP_MAX_SIZE_REACHED,
          "The consumer group has reached its maximum capacity of " + maxSize + " members.");
    }
  }

  boolean isHeld(PartitionKey partition) {
    return held.contains(partition);
  }

  /** Adds the member, if it is new. */
  void setProfile(ConsumerMember member, Profile profile) {
    byId.put(member.id(), member);
    byInstanceId.remove(member.profile.instanceId());
    member.profile = profile;
    if (profile.instanceId() != null) {
      byInstanceId.put(profile.instanceId(), member);
    }
  }

  void setProgress(ConsumerMember member, Progress progress) {
    member.held().forEach(held::remove);
    member.progress = progress;
    held.addAll(member.held());
  }

  void remove(ConsumerMember member) {
    byId.remove(member.id());
    byInstanceId.remove(member.profile.instanceId());
    member.held().forEach(held::remove);
  }
}
