package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The members of a group, by member id and by instance id. */
public class Members<M extends EpochMember> {
  private final Map<String, M> byId = new LinkedHashMap<>();
  private final Map<String, M> byInstanceId = new HashMap<>();
  private final Set<String> evicted = new HashSet<>();
  private final String groupType;
  private final String groupId;

  public Members(String groupType, String groupId) {
    this.groupType = groupType;
    this.groupId = groupId;
  }

  public Collection<M> all() {
    return Collections.unmodifiableCollection(byId.values());
  }

  public int size() {
    return byId.size();
  }

  public @Nullable M find(String memberId) {
    return byId.get(memberId);
  }

  public @Nullable M findStatic(@Nullable String instanceId) {
    return byInstanceId.get(instanceId);
  }

  public M require(String memberId) {
    M member = byId.get(memberId);
    if (member == null) {
      throw new Refusal(
          ErrorCode.UNKNOWN_MEMBER_ID,
          "Member " + memberId + " is not a member of group " + groupId + ".");
    }
    return member;
  }

  /** Finds the sender of a request, and fences one whose instance id has passed to another. */
  public M require(String memberId, @Nullable String instanceId) {
    if (instanceId == null) {
      return require(memberId);
    }
    M member = requireStatic(instanceId);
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

  public M requireStatic(String instanceId) {
    M member = byInstanceId.get(instanceId);
    if (member == null) {
      throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID, "Instance id " + instanceId + " is unknown.");
    }
    return member;
  }

  public void requireRoom(String memberId, @Nullable String instanceId, int maxSize) {
    if (size() >= maxSize && find(memberId) == null && findStatic(instanceId) == null) {
      throw new Refusal(
          ErrorCode.GROUP_MAX_SIZE_REACHED,
          "The "
              + groupType
              + " group has reached its maximum capacity of "
              + maxSize
              + " members.");
    }
  }

  /** Refuses a join with an instance id whose holder has not left. */
  public void requireReleased(String memberId, @Nullable String instanceId) {
    M holder = findStatic(instanceId);
    if (holder != null && !holder.isClassic() && holder.epoch() != Epochs.LEAVE_FOR_NOW) {
      throw new Refusal(
          ErrorCode.UNRELEASED_INSTANCE_ID,
          "Static member "
              + memberId
              + " with instance id "
              + instanceId
              + " cannot join the group because the instance id is owned by "
              + holder.id()
              + " member.");
    }
  }

  /** Adds the member, or files it under the instance id that it has now. */
  public void put(M member, @Nullable String formerInstanceId) {
    byId.put(member.id(), member);
    evicted.remove(member.id());
    byInstanceId.remove(formerInstanceId);
    String instanceId = member.instanceId();
    if (instanceId != null) {
      byInstanceId.put(instanceId, member);
    }
  }

  /** Marks a member that a test removes, until it is back. */
  public void noteEviction(String memberId) {
    evicted.add(memberId);
  }

  boolean wasEvicted(String memberId) {
    return evicted.contains(memberId);
  }

  public void remove(M member) {
    byId.remove(member.id());
    byInstanceId.remove(member.instanceId());
  }
}
