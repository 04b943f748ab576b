package dev.embeddedbroker.compat.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;

/** One member of a classic group, with a connection of its own. It remembers what it is told. */
final class ClassicPeer {
  static final int LONG_MILLIS = 120_000;

  final Link link;
  String id = "";
  int generation = -1;

  private final Wire wire;
  private final String group;
  private final String name;
  private String instanceId;
  private String protocolType = "consumer";
  private List<String> protocols = List.of("range");
  private List<String> topics = List.of("orders");
  private int sessionMillis = LONG_MILLIS;
  private int rebalanceMillis = LONG_MILLIS;
  private String protocol = "range";
  private Link.Pending joining;

  ClassicPeer(Wire wire, String group, String name) {
    this.wire = wire;
    this.group = group;
    this.name = name;
    this.link = wire.connect().clientId(name);
  }

  /** Members of a new stable group, of which the first leads. */
  static List<ClassicPeer> stable(ClassicPeer... peers) {
    peers[0].join();
    if (peers.length > 1) {
      Stream.of(peers).skip(1).forEach(ClassicPeer::startJoin);
      peers[0].join();
      Stream.of(peers).skip(1).forEach(ClassicPeer::finishJoin);
    }
    peers[0].sync(peers);
    Stream.of(peers).skip(1).forEach(peer -> peer.sync());
    return List.of(peers);
  }

  ClassicPeer instance(String instance) {
    instanceId = instance;
    return this;
  }

  ClassicPeer speaking(String type, String... names) {
    protocolType = type;
    protocols = List.of(names);
    return this;
  }

  ClassicPeer subscribed(String... names) {
    topics = List.of(names);
    return this;
  }

  ClassicPeer timeouts(int session, int rebalance) {
    sessionMillis = session;
    rebalanceMillis = rebalance;
    return this;
  }

  JoinGroupRequestData joinRequest() {
    JoinGroupRequestData request =
        new JoinGroupRequestData()
            .setGroupId(group)
            .setMemberId(id)
            .setGroupInstanceId(instanceId)
            .setProtocolType(protocolType)
            .setSessionTimeoutMs(sessionMillis)
            .setRebalanceTimeoutMs(rebalanceMillis)
            .setReason("test");
    byte[] metadata =
        MessageUtil.toVersionPrefixedBytes(
            (short) 0,
            new ConsumerProtocolSubscription().setTopics(topics).setUserData(UTF_8.encode(name)));
    protocols.forEach(
        protocol ->
            request
                .protocols()
                .add(
                    new JoinGroupRequestData.JoinGroupRequestProtocol()
                        .setName(protocol)
                        .setMetadata(metadata)));
    return request;
  }

  /** For a join that is answered without another member's help. */
  JoinGroupResponseData join() {
    JoinGroupResponseData response = learn(link.call(joinRequest()));
    return response.errorCode() == Errors.MEMBER_ID_REQUIRED.code()
        ? learn(link.call(joinRequest()))
        : response;
  }

  /** Starts a join, and waits until the coordinator has it and is rebalancing. */
  void startJoin() {
    if (id.isEmpty() && instanceId == null && link.versionOf(joinRequest()) >= 4) {
      learn(link.call(joinRequest()));
    }
    joining = link.send(joinRequest());
    await(
        described ->
            described.groupState().equals("PreparingRebalance")
                && described.members().stream().anyMatch(member -> member.clientId().equals(name)));
  }

  JoinGroupResponseData finishJoin() {
    return learn(joining.get());
  }

  SyncGroupRequestData syncRequest(ClassicPeer... assignees) {
    return new SyncGroupRequestData()
        .setGroupId(group)
        .setMemberId(id)
        .setGroupInstanceId(instanceId)
        .setGenerationId(generation)
        .setProtocolType(protocolType)
        .setProtocolName(protocol)
        .setAssignments(
            Stream.of(assignees)
                .map(
                    peer ->
                        new SyncGroupRequestData.SyncGroupRequestAssignment()
                            .setMemberId(peer.id)
                            .setAssignment(("for " + peer.name).getBytes(UTF_8)))
                .toList());
  }

  void sync(ClassicPeer... assignees) {
    link.call(syncRequest(assignees));
  }

  HeartbeatRequestData heartbeatRequest() {
    return new HeartbeatRequestData()
        .setGroupId(group)
        .setMemberId(id)
        .setGroupInstanceId(instanceId)
        .setGenerationId(generation);
  }

  LeaveGroupRequestData leaveRequest() {
    return leaveRequest(group, identity(id, instanceId));
  }

  OffsetCommitRequestData commitRequest(TestTopic topic, int partition, long offset) {
    return commitRequest(group, topic, partition, offset)
        .setMemberId(id)
        .setGroupInstanceId(instanceId)
        .setGenerationIdOrMemberEpoch(generation);
  }

  /** Waits, uncompared, until the group is as wanted. */
  void await(Predicate<DescribeGroupsResponseData.DescribedGroup> wanted) {
    wire.settle(
        describeRequest(group),
        (DescribeGroupsResponseData response) -> wanted.test(response.groups().get(0)));
  }

  static LeaveGroupRequestData leaveRequest(
      String group, LeaveGroupRequestData.MemberIdentity... members) {
    return new LeaveGroupRequestData()
        .setGroupId(group)
        .setMemberId(members.length == 0 ? "" : members[0].memberId())
        .setMembers(List.of(members));
  }

  static LeaveGroupRequestData.MemberIdentity identity(String memberId, String instanceId) {
    return new LeaveGroupRequestData.MemberIdentity()
        .setMemberId(memberId)
        .setGroupInstanceId(instanceId)
        .setReason("test");
  }

  static DescribeGroupsRequestData describeRequest(String... groups) {
    return new DescribeGroupsRequestData().setGroups(List.of(groups));
  }

  /** A commit from one who is not a member. */
  static OffsetCommitRequestData commitRequest(
      String group, TestTopic topic, int partition, long offset) {
    var commit =
        new OffsetCommitRequestData.OffsetCommitRequestPartition()
            .setPartitionIndex(partition)
            .setCommittedOffset(offset)
            .setCommittedLeaderEpoch(3)
            .setCommittedMetadata("note");
    OffsetCommitRequestData request = new OffsetCommitRequestData().setGroupId(group);
    request
        .topics()
        .add(
            new OffsetCommitRequestData.OffsetCommitRequestTopic()
                .setName(topic.name())
                .setTopicId(topic.id())
                .setPartitions(new ArrayList<>(List.of(commit))));
    return request;
  }

  /** Asks for partitions 0 to 2 of each topic, or for every commit if there is no topic. */
  static OffsetFetchRequestData offsetFetchRequest(String group, TestTopic... topics) {
    List<Integer> indexes = List.of(0, 1, 2);
    var batched =
        new OffsetFetchRequestData.OffsetFetchRequestGroup()
            .setGroupId(group)
            .setTopics(
                topics.length == 0
                    ? null
                    : Stream.of(topics)
                        .map(
                            topic ->
                                new OffsetFetchRequestData.OffsetFetchRequestTopics()
                                    .setName(topic.name())
                                    .setTopicId(topic.id())
                                    .setPartitionIndexes(indexes))
                        .toList());
    return new OffsetFetchRequestData()
        .setGroupId(group)
        .setGroups(new ArrayList<>(List.of(batched)))
        .setTopics(
            topics.length == 0
                ? null
                : Stream.of(topics)
                    .map(
                        topic ->
                            new OffsetFetchRequestData.OffsetFetchRequestTopic()
                                .setName(topic.name())
                                .setPartitionIndexes(indexes))
                    .toList());
  }

  static OffsetDeleteRequestData offsetDeleteRequest(String group, TestTopic... topics) {
    OffsetDeleteRequestData request = new OffsetDeleteRequestData().setGroupId(group);
    for (TestTopic topic : topics) {
      request
          .topics()
          .add(
              new OffsetDeleteRequestData.OffsetDeleteRequestTopic()
                  .setName(topic.name())
                  .setPartitions(
                      Stream.of(0, 9)
                          .map(
                              index ->
                                  new OffsetDeleteRequestData.OffsetDeleteRequestPartition()
                                      .setPartitionIndex(index))
                          .toList()));
    }
    return request;
  }

  private JoinGroupResponseData learn(JoinGroupResponseData response) {
    if (response.errorCode() == 0 || response.errorCode() == Errors.MEMBER_ID_REQUIRED.code()) {
      id = response.memberId();
      generation = response.generationId();
      protocol = response.protocolName();
    }
    return response;
  }
}
