package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Refusal;

/** Finds the group that a request of the classic protocol is for. */
public final class ClassicGroups {
  private ClassicGroups() {}

  /** For SyncGroup, Heartbeat and LeaveGroup, which need a group with members. */
  public static ClassicProtocol existing(Groups groups, String groupId) {
    if (groups.find(groupId) instanceof ClassicProtocol group) {
      return group;
    }
    throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID);
  }

  /** Creates the group for a first member, in the place of an empty one of another type too. */
  public static ClassicProtocol forJoin(Groups groups, String groupId, String memberId) {
    GroupState found = groups.find(groupId);
    if (found instanceof ClassicGroup || (found instanceof ClassicProtocol && !found.isEmpty())) {
      return (ClassicProtocol) found;
    }
    if (found != null && (!found.isEmpty() || !found.expires())) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    if (!memberId.isEmpty()) {
      throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID);
    }
    if (found != null) {
      found.deleted();
    }
    ClassicGroup created = new ClassicGroup(groupId, groups);
    groups.put(created);
    created.persist();
    return created;
  }
}
