package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.protocol.Ids;
import java.util.List;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;

/** A rival under the consumer protocol (KIP-848). It takes and gives up partitions at once. */
final class ConsumerRival extends RivalMember {
  private int epoch;
  private List<ConsumerGroupHeartbeatRequestData.TopicPartitions> owned = List.of();

  ConsumerRival(Domain domain, ApiTable apis, GroupState group) {
    super(domain, apis, group);
    // Assignors go through members in the order of their ids.
    memberId = "!rival-" + Ids.randomUuid();
  }

  @Override
  void step() {
    send(
        heartbeat(epoch)
            .setRebalanceTimeoutMs(SESSION_MILLIS)
            .setSubscribedTopicNames(topics)
            .setTopicPartitions(owned),
        0,
        ConsumerGroupHeartbeatResponseData.class,
        this::answered);
  }

  @Override
  void sendLeave() {
    send(heartbeat(-1), 0, ConsumerGroupHeartbeatResponseData.class, answer -> {});
  }

  private void answered(ConsumerGroupHeartbeatResponseData answer) {
    ErrorCode error = ErrorCode.of(answer.errorCode());
    if (error == ErrorCode.UNKNOWN_MEMBER_ID || error == ErrorCode.FENCED_MEMBER_EPOCH) {
      epoch = 0;
      owned = List.of();
    } else if (error == ErrorCode.NONE) {
      epoch = answer.memberEpoch();
      if (answer.assignment() != null) {
        owned =
            answer.assignment().topicPartitions().stream()
                .map(
                    topic ->
                        new ConsumerGroupHeartbeatRequestData.TopicPartitions()
                            .setTopicId(topic.topicId())
                            .setPartitions(topic.partitions()))
                .toList();
      }
    }
  }

  private ConsumerGroupHeartbeatRequestData heartbeat(int memberEpoch) {
    return new ConsumerGroupHeartbeatRequestData()
        .setGroupId(groupId)
        .setMemberId(memberId)
        .setMemberEpoch(memberEpoch);
  }
}
