package dev.embeddedbroker.compat.benchmark;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A member of a {@link LargeGroup} under the classic protocol, with eager rebalances. */
final class ClassicPlayer {
  // A member that is served before the others arrive hears of them only from its next heartbeat.
  // With a longer interval, that race would decide the row.
  private static final int HEARTBEAT_MILLIS = 10;

  private ClassicPlayer() {}

  static void play(LargeGroup group, RawClient client) throws IOException, InterruptedException {
    JoinGroupRequestData join =
        new JoinGroupRequestData()
            .setGroupId(group.id)
            .setProtocolType("consumer")
            .setSessionTimeoutMs(300_000)
            .setRebalanceTimeoutMs(300_000);
    ByteBuffer subscription =
        ConsumerProtocol.serializeSubscription(
            new ConsumerPartitionAssignor.Subscription(List.of(Contender.TOPIC)));
    join.protocols()
        .add(
            new JoinGroupRequestData.JoinGroupRequestProtocol()
                .setName("roundrobin")
                .setMetadata(subscription.array()));
    join.setMemberId(client.call(join, 9, new JoinGroupResponseData()).memberId());
    while (true) {
      JoinGroupResponseData joined = client.call(join, 9, new JoinGroupResponseData());
      RawClient.requireSuccess(joined.errorCode());
      SyncGroupRequestData sync =
          new SyncGroupRequestData()
              .setGroupId(group.id)
              .setMemberId(joined.memberId())
              .setGenerationId(joined.generationId())
              .setAssignments(assign(joined.members()));
      SyncGroupResponseData synced = client.call(sync, 4, new SyncGroupResponseData());
      if (isRebalancing(synced.errorCode())) {
        continue;
      }
      group.owns(
          client,
          ConsumerProtocol.deserializeAssignment(ByteBuffer.wrap(synced.assignment()))
              .partitions()
              .stream()
              .map(TopicPartition::partition)
              .toList());
      HeartbeatRequestData heartbeat =
          new HeartbeatRequestData()
              .setGroupId(group.id)
              .setMemberId(joined.memberId())
              .setGenerationId(joined.generationId());
      do {
        if (!group.goesOnAfter(HEARTBEAT_MILLIS)) {
          return;
        }
      } while (!isRebalancing(client.call(heartbeat, 4, new HeartbeatResponseData()).errorCode()));
      group.owns(client, List.of());
    }
  }

  /** Only the leader is told the members. */
  private static List<SyncGroupRequestData.SyncGroupRequestAssignment> assign(
      List<JoinGroupResponseData.JoinGroupResponseMember> members) {
    List<SyncGroupRequestData.SyncGroupRequestAssignment> assignments = new ArrayList<>();
    for (var member : members) {
      List<TopicPartition> share = new ArrayList<>();
      for (int index = assignments.size(); index < LargeGroup.PARTITIONS; index += members.size()) {
        share.add(new TopicPartition(Contender.TOPIC, index));
      }
      assignments.add(
          new SyncGroupRequestData.SyncGroupRequestAssignment()
              .setMemberId(member.memberId())
              .setAssignment(
                  ConsumerProtocol.serializeAssignment(
                          new ConsumerPartitionAssignor.Assignment(share))
                      .array()));
    }
    return assignments;
  }

  private static boolean isRebalancing(short errorCode) {
    if (errorCode == Errors.REBALANCE_IN_PROGRESS.code()) {
      return true;
    }
    RawClient.requireSuccess(errorCode);
    return false;
  }
}
