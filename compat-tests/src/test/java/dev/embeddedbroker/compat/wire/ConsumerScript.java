package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.ErrorCode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.utils.Utils;

/** The requests of a script about one consumer group and its topic. */
final class ConsumerScript {
  private static final int LONG_TIMEOUT = 300_000;

  final String group;
  final TestTopic topic;
  private final Wire wire;

  ConsumerScript(Wire wire, int partitions) {
    this.wire = wire;
    this.topic = wire.createTopic("orders", partitions);
    this.group = wire.group("g");
  }

  ConsumerGroupHeartbeatRequestData join(String member) {
    return beat(member, 0)
        .setRebalanceTimeoutMs(LONG_TIMEOUT)
        .setSubscribedTopicNames(List.of(topic.name()))
        .setTopicPartitions(List.of());
  }

  ConsumerGroupHeartbeatRequestData beat(String member, int epoch) {
    return new ConsumerGroupHeartbeatRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setMemberEpoch(epoch);
  }

  ConsumerGroupHeartbeatRequestData owning(String member, int epoch, Integer... partitions) {
    var owned =
        new ConsumerGroupHeartbeatRequestData.TopicPartitions()
            .setTopicId(topic.id())
            .setPartitions(List.of(partitions));
    return beat(member, epoch)
        .setTopicPartitions(partitions.length == 0 ? List.of() : List.of(owned));
  }

  ConsumerGroupDescribeRequestData describeRequest() {
    return new ConsumerGroupDescribeRequestData().setGroupIds(List.of(group));
  }

  void describe() {
    wire.call(describeRequest());
  }

  void describeClassic() {
    wire.call(new DescribeGroupsRequestData().setGroups(List.of(group)));
  }

  OffsetCommitRequestData commit(String member, int epoch, int partition) {
    var offset =
        new OffsetCommitRequestPartition().setPartitionIndex(partition).setCommittedOffset(7);
    return new OffsetCommitRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setGenerationIdOrMemberEpoch(epoch)
        .setTopics(
            List.of(
                new OffsetCommitRequestTopic()
                    .setName(topic.name())
                    .setTopicId(topic.id())
                    .setPartitions(List.of(offset))));
  }

  OffsetFetchRequestData fetch(String member, int epoch) {
    return new OffsetFetchRequestData()
        .setGroups(
            List.of(
                new OffsetFetchRequestGroup()
                    .setGroupId(group)
                    .setMemberId(member)
                    .setMemberEpoch(epoch)
                    .setTopics(null)));
  }

  JoinGroupRequestData classicJoin(String member, Integer... owned) {
    var subscription = new Subscription(List.of(topic.name()), null, partitions(owned));
    return classicJoin(
        member, "range", Utils.toArray(ConsumerProtocol.serializeSubscription(subscription)));
  }

  JoinGroupRequestData classicJoin(String member, String protocol, byte[] metadata) {
    var request =
        new JoinGroupRequestData()
            .setGroupId(group)
            .setMemberId(member)
            .setProtocolType("consumer")
            .setSessionTimeoutMs(LONG_TIMEOUT)
            .setRebalanceTimeoutMs(LONG_TIMEOUT);
    request
        .protocols()
        .add(
            new JoinGroupRequestData.JoinGroupRequestProtocol()
                .setName(protocol)
                .setMetadata(metadata));
    return request;
  }

  /** Joins as a newcomer, in two steps at the versions that need them. */
  JoinGroupResponseData enter(JoinGroupRequestData request) {
    JoinGroupResponseData response = wire.call(request);
    return response.errorCode() == ErrorCode.MEMBER_ID_REQUIRED.code()
        ? wire.call(request.duplicate().setMemberId(response.memberId()))
        : response;
  }

  SyncGroupRequestData sync(String member, int generation) {
    return new SyncGroupRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setGenerationId(generation)
        .setProtocolType("consumer")
        .setProtocolName("range");
  }

  /** Makes a classic group with one member, which is assigned the bytes, and returns its id. */
  String classicGroup(JoinGroupRequestData join, byte[] assignment) {
    String member = enter(join).memberId();
    var share =
        new SyncGroupRequestData.SyncGroupRequestAssignment()
            .setMemberId(member)
            .setAssignment(assignment);
    wire.call(sync(member, 1).setProtocolType(join.protocolType()).setAssignments(List.of(share)));
    return member;
  }

  byte[] assignment(ByteBuffer userData, Integer... partitions) {
    return Utils.toArray(
        ConsumerProtocol.serializeAssignment(
            new ConsumerPartitionAssignor.Assignment(partitions(partitions), userData)));
  }

  HeartbeatRequestData classicBeat(String member, int generation) {
    return new HeartbeatRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setGenerationId(generation);
  }

  LeaveGroupRequestData classicLeave(String member, String instance) {
    return new LeaveGroupRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setMembers(
            List.of(
                new LeaveGroupRequestData.MemberIdentity()
                    .setMemberId(member)
                    .setGroupInstanceId(instance)));
  }

  private List<TopicPartition> partitions(Integer... indexes) {
    return Stream.of(indexes).map(index -> new TopicPartition(topic.name(), index)).toList();
  }
}
