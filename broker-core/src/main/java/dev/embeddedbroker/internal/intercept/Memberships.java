package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** The members of groups that some clients have been. Instances may share their client ids. */
final class Memberships {
  private final Map<String, Set<String>> memberIdsByGroup = new LinkedHashMap<>();

  void note(Call<?, ?> call) {
    // By the API first, so that no class is loaded for a kind of request that never comes.
    ApiMessage request = call.request();
    String memberId =
        switch (call.api()) {
          case JOIN_GROUP -> ((JoinGroupRequestData) request).memberId();
          case SYNC_GROUP -> ((SyncGroupRequestData) request).memberId();
          case HEARTBEAT -> ((HeartbeatRequestData) request).memberId();
          case CONSUMER_GROUP_HEARTBEAT -> ((ConsumerGroupHeartbeatRequestData) request).memberId();
          case SHARE_GROUP_HEARTBEAT -> ((ShareGroupHeartbeatRequestData) request).memberId();
          case STREAMS_GROUP_HEARTBEAT -> ((StreamsGroupHeartbeatRequestData) request).memberId();
          case OFFSET_COMMIT -> ((OffsetCommitRequestData) request).memberId();
          default -> "";
        };
    if (!memberId.isEmpty()) {
      for (String groupId : call.subject().groups()) {
        memberIdsByGroup.computeIfAbsent(groupId, id -> new HashSet<>()).add(memberId);
      }
    }
  }

  /** The groups in which one of them is a member now. */
  List<GroupState> groups(Groups all) {
    return memberIdsByGroup.keySet().stream()
        .map(all::find)
        .filter(Objects::nonNull)
        .filter(group -> !membersOf(group).isEmpty())
        .toList();
  }

  List<MemberValue> membersOf(GroupState group) {
    Set<String> ids = memberIdsByGroup.getOrDefault(group.id(), Set.of());
    return group.members().stream().filter(member -> ids.contains(member.memberId())).toList();
  }
}
