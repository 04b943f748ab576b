package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.jspecify.annotations.Nullable;

/** Finds the share group that a request is for, or makes it. */
public final class ShareGroups {
  private final Groups groups;
  private final Features features;

  public ShareGroups(Groups groups, Features features) {
    this.groups = groups;
    this.features = features;
  }

  public static @Nullable SharePartition partitionOf(
      Groups groups, String groupId, PartitionKey key) {
    return groups.find(groupId) instanceof ShareGroup group ? group.partition(key) : null;
  }

  public ShareGroup require(String groupId) {
    return groups.require(groupId, ShareGroup.class, ShareGroup.TYPE);
  }

  public ShareGroup findOrCreate(String groupId) {
    if (groups.find(groupId) == null) {
      groups.put(new ShareGroup(groups, features, groupId));
    }
    return require(groupId);
  }

  public ShareGroupHeartbeatResponseData heartbeat(
      ShareGroupHeartbeatRequestData request, Caller caller) {
    String groupId = request.groupId();
    if (request.memberEpoch() > Epochs.JOIN && groups.find(groupId) == null) {
      throw new Refusal(ErrorCode.GROUP_ID_NOT_FOUND, "Share group " + groupId + " not found.");
    }
    requireSimpleAssignor();
    ShareGroup group =
        request.memberEpoch() == Epochs.JOIN ? findOrCreate(groupId) : require(groupId);
    return group.members.heartbeat(request, caller);
  }

  // The class name is matched by its end, because shading would rewrite a literal of the whole.
  private void requireSimpleAssignor() {
    String name = groups.configs().broker().getString("group.share.assignors");
    if (!name.equals("simple") && !name.endsWith(".group.assignor.SimpleAssignor")) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED_ASSIGNOR,
          "group.share.assignors names "
              + name
              + ", but the embedded broker runs only the simple assignor.");
    }
  }
}
