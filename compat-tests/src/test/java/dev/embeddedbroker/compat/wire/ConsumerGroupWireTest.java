package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.coordinator.group.generated.CoordinatorRecordType;

/** The consumer protocol (KIP-848). A new group is at epoch 1, so its first member gets epoch 2. */
class ConsumerGroupWireTest {
  private static final String OFFSETS = "__consumer_offsets";

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void partitionMovesOnlyAfterItsOwnerGivesItUp(Wire wire) {
    var s = new ConsumerScript(wire, 4);
    wire.call(s.join("a"));
    wire.call(s.owning("a", 2, 0, 1, 2, 3));
    wire.call(s.join("b"));
    s.describe();
    wire.call(s.beat("a", 2));
    wire.call(s.beat("a", 2));
    wire.call(s.owning("a", 2, 0, 1, 2));
    wire.call(s.beat("b", 3));
    s.describe();
    wire.call(s.owning("a", 2, 0, 1));
    wire.call(s.beat("b", 3));
    s.describe();
    wire.call(s.beat("a", -1));
    s.describe();
    wire.call(s.beat("b", 3));
    wire.call(s.beat("b", -1));
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void ownMemberIdIsKeptAndMayJoinAgain(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("mine"));
    wire.call(s.join("mine"));
    wire.call(s.join(""));
    wire.call(s.join("mine"));
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void onlyOneLostResponseIsForgiven(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a"));
    wire.call(s.join("b"));
    wire.call(s.beat("a", 2));
    wire.call(s.owning("a", 2, 0));
    wire.call(s.owning("a", 2, 0));
    wire.call(s.join("a").setMemberEpoch(2));
    wire.call(s.owning("a", 2, 0, 1));
    wire.call(s.beat("a", 2));
    wire.call(s.owning("a", 1));
    wire.call(s.beat("a", 4));
    wire.call(s.beat("nobody", 3));
    wire.call(s.beat("nobody", -1));
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void invalidHeartbeatsMakeNoGroup(Wire wire) {
    var s = new ConsumerScript(wire, 1);
    wire.call(s.join("a").setGroupId(" "));
    wire.call(s.join("a").setInstanceId(""));
    wire.call(s.join("a").setRackId(""));
    wire.call(s.join("a").setRebalanceTimeoutMs(-1));
    wire.call(s.join("a").setTopicPartitions(null));
    wire.call(s.join("a").setTopicPartitions(s.owning("a", 0, 0).topicPartitions()));
    wire.call(s.join("a").setSubscribedTopicNames(null));
    wire.call(s.join("a").setServerAssignor("sticky"));
    for (int epoch : new int[] {1, -1, -2, -3}) {
      wire.call(s.beat("", epoch));
      wire.call(s.beat("a", epoch));
    }
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void staticMemberKeepsItsPlaceAndFencesOthers(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a").setInstanceId("i"));
    wire.call(s.join("a").setInstanceId("i"));
    wire.call(s.join("b").setInstanceId("i"));
    wire.call(s.beat("b", 2).setInstanceId("i"));
    wire.call(s.beat("b", -2).setInstanceId("i"));
    wire.call(s.beat("a", 2).setInstanceId("other"));
    wire.call(s.beat("a", -2).setInstanceId("i"));
    wire.call(s.beat("a", 2).setInstanceId("i"));
    s.describe();
    wire.call(s.join("b").setInstanceId("i"));
    wire.call(s.commit("b", 1, 0));
    wire.call(s.beat("a", 2).setInstanceId("i"));
    s.describe();
    wire.call(s.beat("b", -1).setInstanceId("i"));
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void mostRequestedAssignorIsUsed(Wire wire) {
    var s = new ConsumerScript(wire, 7);
    wire.call(s.join("c"));
    wire.call(s.beat("c", 2).setServerAssignor("range"));
    wire.call(s.join("b").setServerAssignor("range"));
    wire.call(s.join("a").setServerAssignor("uniform"));
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void subscriptionChanges(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    TestTopic other = wire.createTopic("other", 1);
    wire.call(s.join("idle").setSubscribedTopicNames(List.of()));
    wire.call(s.join("a").setSubscribedTopicNames(List.of(s.topic.name(), wire.name("later"))));
    wire.createTopic("later", 1);
    wire.eventually(s.beat("a", 2), (ConsumerGroupHeartbeatResponseData r) -> r.memberEpoch() != 2);
    wire.call(s.beat("a", 3).setSubscribedTopicNames(List.of(other.name(), s.topic.name())));
    wire.call(s.beat("a", 3).setSubscribedTopicNames(List.of(other.name())));
    s.describe();
    wire.call(s.owning("a", 3));
    s.describe();
  }

  @WireCase(value = Api.CONSUMER_GROUP_HEARTBEAT, from = 1)
  void patternsMatchWholeNames(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.createTopic("orders-old", 1);
    wire.call(s.join("a").setSubscribedTopicRegex("(unclosed"));
    wire.call(s.join("a").setSubscribedTopicRegex("(?=lookahead)"));
    s.describe();
    String regex = wire.name("ord") + "[a-z]+";
    // Kafka matches a moment after it has replied, so only the outcome is compared.
    var join = s.join("a").setSubscribedTopicNames(null).setSubscribedTopicRegex(regex);
    wire.eventually(join, (ConsumerGroupHeartbeatResponseData r) -> r.memberEpoch() == 2);
    wire.call(join.duplicate().setMemberId("b"));
    s.describe();
    wire.call(s.beat("a", 2).setSubscribedTopicRegex(""));
    s.describe();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void memberThatDoesNotRevokeInTimeIsRemoved(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a").setRebalanceTimeoutMs(1));
    wire.call(s.join("b"));
    wire.call(s.beat("a", 2));
    wire.settle(
        s.describeRequest(),
        (ConsumerGroupDescribeResponseData r) -> r.groups().get(0).members().size() == 1);
    wire.call(s.beat("a", 2));
    wire.call(s.beat("b", 3));
  }

  @WireCase(Api.CONSUMER_GROUP_DESCRIBE)
  void describesConsumerGroupsOnly(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    s.describe();
    wire.call(s.commit("", -1, 0));
    s.describe();
    wire.call(s.join("a").setRackId("rack").setInstanceId("i"));
    wire.call(s.describeRequest().setIncludeAuthorizedOperations(true));
    wire.call(s.describeRequest().setGroupIds(List.of("", s.group, s.group)));
    wire.call(s.describeRequest().setGroupIds(List.of()));
    s.describeClassic();
  }

  @WireCase(Api.OFFSET_COMMIT)
  void commitInAnOlderEpochIsGoodForPartitionsHeldSince(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a"));
    wire.call(s.commit("", -1, 0));
    wire.call(s.commit("nobody", 2, 0));
    wire.call(s.join("b"));
    wire.call(s.beat("a", 2));
    wire.call(s.commit("a", 2, 1));
    wire.call(s.owning("a", 2, 0));
    for (int epoch = 1; epoch <= 4; epoch++) {
      wire.call(s.commit("a", epoch, 0));
      wire.call(s.commit("a", epoch, 1));
    }
    wire.call(s.beat("a", -1));
    wire.call(s.beat("b", -1));
    wire.call(s.commit("", -1, 0));
  }

  @WireCase(value = Api.OFFSET_FETCH, from = 9)
  void offsetFetchChecksTheMemberThatItNames(Wire wire) {
    var s = new ConsumerScript(wire, 1);
    wire.call(s.join("a"));
    wire.call(s.commit("a", 2, 0));
    wire.call(s.fetch(null, -1));
    wire.call(s.fetch(null, 2));
    wire.call(s.fetch("", -1));
    wire.call(s.fetch("a", 1));
    wire.call(s.fetch("a", 2));
  }

  @WireCase(value = Api.CONSUMER_GROUP_HEARTBEAT, from = 1)
  void writesItsStateToTheOffsetsTopic(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    int home = Utils.abs(s.group.hashCode()) % 50;
    long start = endOffset(wire, home);
    wire.call(s.join("a").setInstanceId("i").setRackId("rack"));
    wire.call(s.join("b"));
    wire.call(s.beat("a", 2));
    wire.call(s.owning("a", 2, 0));
    wire.call(s.beat("a", -2).setInstanceId("i"));
    wire.call(s.join("c").setInstanceId("i"));
    wire.call(s.beat("b", -1));
    wire.call(s.beat("c", -1));
    wire.call(new DeleteGroupsRequestData().setGroupsNames(List.of(s.group)));
    compareRecords(wire, home, start);
  }

  // Records with different keys come in no defined order, so each key's history is compared.
  private static void compareRecords(Wire wire, int home, long start) {
    var partition =
        new FetchRequestData.FetchPartition()
            .setPartition(home)
            .setFetchOffset(start)
            .setPartitionMaxBytes(50 << 20);
    var topic =
        new FetchRequestData.FetchTopic().setTopic(OFFSETS).setPartitions(List.of(partition));
    FetchResponseData fetched =
        wire.link().quietly(new FetchRequestData().setTopics(List.of(topic)), 12);
    Map<String, List<Object>> histories = new TreeMap<>();
    for (var record :
        ((MemoryRecords) fetched.responses().get(0).partitions().get(0).records()).records()) {
      ByteBuffer keyBytes = record.key();
      CoordinatorRecordType type = CoordinatorRecordType.fromId(keyBytes.getShort());
      ApiMessage key = type.newRecordKey();
      key.read(new ByteBufferAccessor(keyBytes), (short) 0);
      if (wire.isOwn(key.toString())) {
        histories
            .computeIfAbsent(key.toString(), k -> new ArrayList<>())
            .add(decode(type, record.value()));
      }
    }
    assertThat(histories).isNotEmpty();
    histories.forEach((key, values) -> wire.compare("record", List.of(key, values)));
  }

  private static Object decode(CoordinatorRecordType type, ByteBuffer bytes) {
    if (bytes == null) {
      return "tombstone";
    }
    short version = bytes.getShort();
    ApiMessage value = type.newRecordValue();
    value.read(new ByteBufferAccessor(bytes), version);
    return List.of(version, Trees.of(value, version));
  }

  private static long endOffset(Wire wire, int home) {
    var latest =
        new ListOffsetsRequestData.ListOffsetsPartition().setPartitionIndex(home).setTimestamp(-1);
    var topic =
        new ListOffsetsRequestData.ListOffsetsTopic()
            .setName(OFFSETS)
            .setPartitions(List.of(latest));
    ListOffsetsResponseData response =
        wire.quietly(new ListOffsetsRequestData().setReplicaId(-1).setTopics(List.of(topic)));
    return response.topics().get(0).partitions().get(0).offset();
  }
}
