package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ShareScript.ACCEPT;
import static dev.embeddedbroker.compat.wire.ShareScript.acks;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;

/** The members and the offsets of share groups (KIP-932). */
@Order(1)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShareGroupWireTest {
  @WireCase(value = Api.SHARE_GROUP_HEARTBEAT, on = Brokers.KafkaDefaults.class)
  void membersComeAndGo(Wire wire) {
    var s = new ShareScript(wire, 1);
    wire.call(s.join("a").setRackId("r"));
    s.awaitAssignment("a", 2);
    wire.call(s.beat("a", 3));
    wire.call(s.join("b"));
    s.describe();
    wire.call(s.beat("a", 3));
    wire.call(s.beat("a", 3));
    wire.call(s.beat("a", 2));
    wire.call(s.beat("a", 5));
    wire.call(s.join("a"));
    wire.call(s.beat("b", -1));
    s.describe();
    wire.call(s.beat("a", 4).setSubscribedTopicNames(List.of(wire.name("missing"))));
    wire.call(s.beat("a", -1));
    s.describe();
    wire.call(s.join("a"));
  }

  @WireCase(Api.SHARE_GROUP_HEARTBEAT)
  void deletedTopicLeavesTheAssignment(Wire wire) {
    var s = new ShareScript(wire, 1);
    s.joinFirst("a");
    wire.quietly(
        new DeleteTopicsRequestData()
            .setTimeoutMs(10_000)
            .setTopics(
                List.of(new DeleteTopicsRequestData.DeleteTopicState().setName(s.topic.name()))));
    wire.awaitNoTopic(s.topic.name());
    wire.eventually(
        s.beat("a", 3), (ShareGroupHeartbeatResponseData response) -> response.memberEpoch() != 3);
    s.describe();
  }

  @WireCase(Api.SHARE_GROUP_HEARTBEAT)
  void partitionsAreSpreadAndThenShared(Wire wire) {
    var s = new ShareScript(wire, 2);
    s.joinFirst("a");
    // Which member gets which partition depends on the hash of the topic's random id.
    wire.renameSharedPartitions();
    List.of(s.join("b"), s.beat("a", 3), s.join("c")).forEach(wire::call);
  }

  @WireCase(Api.SHARE_GROUP_HEARTBEAT)
  void badHeartbeats(Wire wire) {
    var s = new ShareScript(wire, 1);
    wire.call(s.beat("a", 1));
    wire.call(s.beat("a", -1));
    wire.call(s.beat("a", -2));
    wire.call(s.beat("a", 0));
    wire.call(s.join(""));
    wire.call(s.join(" "));
    wire.call(s.join("a".repeat(37)));
    wire.call(s.join("a").setGroupId(""));
    wire.call(s.join("a").setRackId(""));
    s.joinFirst("a");
    wire.call(s.beat("b", 3));
    wire.call(s.beat("b", -1));
  }

  @WireCase(Api.SHARE_GROUP_DESCRIBE)
  void otherKindsOfGroupDoNotMix(Wire wire) {
    var s = new ShareScript(wire, 1);
    s.describe();
    wire.call(new ShareGroupDescribeRequestData().setGroupIds(List.of("")));
    s.joinFirst("a");
    wire.call(
        new ShareGroupDescribeRequestData()
            .setGroupIds(List.of(s.group))
            .setIncludeAuthorizedOperations(true));
    wire.call(new DescribeGroupsRequestData().setGroups(List.of(s.group)));
    wire.call(new ConsumerGroupDescribeRequestData().setGroupIds(List.of(s.group)));
    wire.callForOwnEntries(new ListGroupsRequestData().setTypesFilter(List.of("share")));
    var consumer =
        new ConsumerGroupHeartbeatRequestData()
            .setGroupId(s.group)
            .setMemberId("c")
            .setRebalanceTimeoutMs(1000)
            .setSubscribedTopicNames(List.of(s.topic.name()))
            .setTopicPartitions(List.of());
    wire.call(consumer);
    var join =
        new JoinGroupRequestData()
            .setGroupId(s.group)
            .setProtocolType("consumer")
            .setSessionTimeoutMs(30_000);
    join.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("range"));
    wire.call(join);
    wire.call(
        new OffsetFetchRequestData()
            .setGroups(
                List.of(
                    new OffsetFetchRequestData.OffsetFetchRequestGroup()
                        .setGroupId(s.group)
                        .setTopics(null))));
    wire.call(new OffsetDeleteRequestData().setGroupId(s.group));
    wire.call(
        new OffsetCommitRequestData()
            .setGroupId(s.group)
            .setTopics(
                List.of(
                    new OffsetCommitRequestData.OffsetCommitRequestTopic()
                        .setTopicId(s.topic.id())
                        .setPartitions(
                            List.of(new OffsetCommitRequestData.OffsetCommitRequestPartition())))));
    String other = wire.group("other");
    wire.call(consumer.setGroupId(other));
    wire.call(s.join("a").setGroupId(other));
    wire.call(new ShareGroupDescribeRequestData().setGroupIds(List.of(other)));
    wire.call(s.alter(s.topic.name(), 0, 0).setGroupId(other));
    wire.call(s.delete(s.topic.name()).setGroupId(other));
  }

  @Order(1) // Kafka retries for 30 s before it says that a partition has no share offsets.
  @WireCase(Api.DESCRIBE_SHARE_GROUP_OFFSETS)
  void offsetsAreThoseSavedWhenADeliveryLastEnded(Wire wire) {
    var s = new ShareScript(wire, 2);
    s.configure("share.auto.offset.reset", "earliest");
    s.store(0, 3, 3, 3);
    wire.call(s.offsets(null));
    wire.call(s.offsets(s.topic.name(), 0, 7));
    wire.call(s.offsets(wire.name("missing"), 0));
    s.joinFirst("a");
    wire.call(s.offsets(null));
    var a = s.session("a");
    a.fetch(6);
    s.compareOffsets();
    a.acknowledge(acks(3, 4, ACCEPT));
    s.compareOffsets();
    a.acknowledge(acks(0, 2, ACCEPT));
    s.compareOffsets();
    a.acknowledge(acks(5, 5, ACCEPT));
    wire.call(s.offsets(null));
  }

  @WireCase(Api.DESCRIBE_SHARE_GROUP_OFFSETS)
  void addedPartitionsStartAtZero(Wire wire) {
    var s = new ShareScript(wire, 1);
    s.joinFirst("a");
    var grow = new CreatePartitionsRequestData().setTimeoutMs(30_000);
    grow.topics()
        .add(
            new CreatePartitionsRequestData.CreatePartitionsTopic()
                .setName(s.topic.name())
                .setCount(2)
                .setAssignments(null));
    wire.call(grow);
    wire.awaitTopic(s.topic.name(), 2);
    wire.settle(
        s.join("a"),
        (ShareGroupHeartbeatResponseData response) ->
            response.assignment().topicPartitions().get(0).partitions().size() == 2);
    wire.call(s.offsets(null));
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2, on = SecuredBrokers.class)
  void rightsOnTheGroupAloneDoNotOpenTheTopic(Wire wire) {
    var s = ShareScript.over(wire, 1);
    String user = wire.name("user");
    AclWireTest.create(
        wire, user, AclWireTest.allow(user, ResourceType.GROUP, s.group, AclOperation.ALL));
    Link link = SecuredBrokers.connectAs(wire, user);
    var a = s.new Session("a", link);
    a.fetch(1);
    a.acknowledge(acks(0, 0, ACCEPT));
    link.call(s.join("a"));
    link.call(s.offsets(null));
    link.call(s.offsets(s.topic.name(), 0));
    link.call(s.alter(s.topic.name(), 0, 1));
    link.call(s.delete(s.topic.name()));
    wire.settle(
        s.join("b"),
        (ShareGroupHeartbeatResponseData response) ->
            !response.assignment().topicPartitions().isEmpty());
    link.call(new ShareGroupDescribeRequestData().setGroupIds(List.of(s.group)));
  }

  @WireCase(Api.ALTER_SHARE_GROUP_OFFSETS)
  void alterMakesTheGroupAndNeedsItEmpty(Wire wire) {
    var s = ShareScript.over(wire, 5);
    wire.call(s.alter(s.topic.name(), 0, 2));
    s.describe();
    s.compareOffsets();
    wire.call(s.alter(s.topic.name(), 1, 2));
    wire.call(s.alter(wire.name("missing"), 0, 2));
    wire.call(s.alter(s.topic.name(), 0, 2).setGroupId(""));
    for (long offset : new long[] {99, -1, -5, 2}) {
      wire.call(s.alter(s.topic.name(), 0, offset));
      s.compareOffsets();
    }
    s.session("a").fetch(500);
    wire.settle(
        s.join("a"),
        (ShareGroupHeartbeatResponseData response) ->
            !response.assignment().topicPartitions().isEmpty());
    wire.call(s.alter(s.topic.name(), 0, 0));
  }

  @WireCase(Api.DELETE_SHARE_GROUP_OFFSETS)
  void offsetsAndGroupsAreDeletedOnlyWhenEmpty(Wire wire) {
    var s = new ShareScript(wire, 1);
    var deleteGroup = new DeleteGroupsRequestData().setGroupsNames(List.of(s.group));
    wire.call(s.delete(s.topic.name()));
    wire.call(s.delete(s.topic.name()).setGroupId(""));
    s.joinFirst("a");
    wire.call(s.delete(s.topic.name()));
    wire.call(deleteGroup);
    wire.call(s.beat("a", -1));
    wire.call(s.delete(wire.name("missing")));
    wire.call(s.delete(s.topic.name()));
    wire.call(s.delete(s.topic.name()));
    wire.call(s.offsets(null));
    s.startAt(0, 0);
    wire.call(deleteGroup);
    s.describe();
    s.compareOffsets();
  }
}
