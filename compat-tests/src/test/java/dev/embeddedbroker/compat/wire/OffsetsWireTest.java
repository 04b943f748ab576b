package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.commitRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.describeRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetDeleteRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetFetchRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.stable;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;

/** OffsetCommit, OffsetFetch and OffsetDelete, on classic groups. */
class OffsetsWireTest {
  @WireCase(Api.OFFSET_COMMIT)
  void commitsWithNoMembership(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 3);
    wire.call(commitRequest(group, topic, 0, 1).setGenerationIdOrMemberEpoch(1).setMemberId("m"));
    wire.call(commitRequest(group, unknown(wire), 0, 1));
    wire.call(new OffsetCommitRequestData().setGroupId(group));
    wire.call(describeRequest(group));
    OffsetCommitRequestData mixed = commitRequest(group, topic, 0, 5);
    mixed
        .topics()
        .get(0)
        .partitions()
        .addAll(
            List.of(
                partition(1, -7, null),
                partition(2, 1, "x".repeat(4097)),
                partition(3, 1, ""),
                partition(-1, 1, ""),
                partition(0, 4, "x".repeat(4096))));
    mixed.topics().addAll(commitRequest(group, unknown(wire), 0, 1).topics());
    wire.call(mixed);
    wire.call(offsetFetchRequest(group));
    wire.call(commitRequest(group, topic, 2, 1).setMemberId("m").setGroupInstanceId("i"));
    wire.call(commitRequest(group, topic, 2, 2).setGenerationIdOrMemberEpoch(0));
    wire.call(offsetFetchRequest(group));
    wire.call(describeRequest(group));
  }

  @WireCase(Api.OFFSET_COMMIT)
  void commitsThroughARebalance(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 1);
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a").instance("i")).get(0);
    wire.call(a.commitRequest(topic, 0, 1));
    wire.call(commitRequest(group, topic, 0, 2));
    wire.call(a.commitRequest(topic, 0, 3).setMemberId("unknown"));
    wire.call(a.commitRequest(topic, 0, 4).setGroupInstanceId("unknown"));
    wire.call(a.commitRequest(topic, 0, 5).setGenerationIdOrMemberEpoch(-1));
    wire.call(a.commitRequest(topic, 9, 5).setMemberId("unknown"));
    new ClassicPeer(wire, group, "b").startJoin();
    wire.call(a.commitRequest(topic, 0, 6));
    a.join();
    wire.call(a.commitRequest(topic, 0, 7));
    a.sync(a);
    wire.call(a.commitRequest(topic, 0, 8).setGenerationIdOrMemberEpoch(1));
    wire.call(offsetFetchRequest(group));
  }

  @WireCase(Api.OFFSET_FETCH)
  void fetchesCommits(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 2);
    wire.call(offsetFetchRequest(group, topic));
    wire.call(commitRequest(group, topic, 1, 5));
    wire.call(offsetFetchRequest(group, topic, unknown(wire), topic).setRequireStable(true));
    if (wire.version() >= 2) {
      wire.call(offsetFetchRequest(group));
      wire.call(offsetFetchRequest(wire.group("none")));
    }
    OffsetFetchRequestData several = offsetFetchRequest(group, topic).setTopics(List.of());
    several.groups().get(0).setMemberId("m").setMemberEpoch(4);
    several
        .groups()
        .add(new OffsetFetchRequestData.OffsetFetchRequestGroup().setGroupId(wire.group("none")));
    wire.call(several);
  }

  @WireCase(value = Api.OFFSET_FETCH, from = 9)
  void offsetsGoWithTheirTopic(Wire wire) {
    String group = wire.group("g");
    TestTopic old = wire.createTopic("t", 1);
    wire.call(commitRequest(group, old, 0, 5));
    wire.quietly(Requests.deleteTopic(old.name()));
    wire.awaitNoTopic(old.name());
    wire.settle(
        offsetFetchRequest(group),
        (OffsetFetchResponseData all) -> all.groups().get(0).topics().isEmpty());
    TestTopic again = wire.createTopic("t", 1);
    wire.call(offsetFetchRequest(group, again));
    wire.call(offsetFetchRequest(group, old));
    wire.call(commitRequest(group, old, 0, 6));
  }

  @WireCase(value = Api.OFFSET_COMMIT, from = 10, alone = true)
  void groupIdMayBeEmptyForOffsets(Wire wire) {
    wire.awaitGroupCoordinator("");
    TestTopic topic = wire.createTopic("t", 1);
    wire.call(commitRequest("", topic, 0, 5));
    wire.call(offsetFetchRequest("", topic));
    wire.call(offsetDeleteRequest("", topic));
    wire.call(GroupAdminWireTest.delete(""));
  }

  @WireCase(Api.OFFSET_DELETE)
  void deletesOffsetsThatAreNotInUse(Wire wire) {
    String group = wire.group("g");
    TestTopic used = wire.createTopic("used", 2);
    TestTopic unused = wire.createTopic("unused", 1);
    wire.call(offsetDeleteRequest(group, used));
    wire.call(offsetDeleteRequest(group, unknown(wire)));
    wire.call(offsetDeleteRequest(group));
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a").subscribed(used.name())).get(0);
    wire.call(a.commitRequest(used, 0, 1));
    wire.call(a.commitRequest(used, 1, 1));
    wire.call(a.commitRequest(unused, 0, 1));
    wire.call(offsetDeleteRequest(group, used, unused, unknown(wire)));
    wire.call(offsetFetchRequest(group));
    wire.call(a.leaveRequest());
    wire.call(offsetDeleteRequest(group, used, unused));
    wire.call(offsetFetchRequest(group));
    stable(new ClassicPeer(wire, group, "b").speaking("connect", "eager"));
    wire.call(offsetDeleteRequest(group, used, unknown(wire)));
  }

  @WireCase(Api.OFFSET_COMMIT)
  void commitListsATopicTwice(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 2);
    OffsetCommitRequestData twice = commitRequest(group, topic, 0, 1);
    twice.topics().addAll(commitRequest(group, topic, 1, 2).topics());
    twice.topics().add(twice.topics().get(0).duplicate().setPartitions(List.of()));
    wire.call(twice);
    wire.call(twice.duplicate().setGenerationIdOrMemberEpoch(1));

    OffsetCommitRequestData withStranger = twice.duplicate();
    withStranger
        .topics()
        .add(commitRequest(group, unknown(wire), 0, 1).topics().get(0).setPartitions(List.of()));
    wire.call(withStranger);
    twice.topics().addAll(commitRequest(group, topic, 9, 2).topics());
    wire.call(twice);
  }

  @WireCase(Api.OFFSET_DELETE)
  void deleteListsATopicTwice(Wire wire) {
    String group = wire.group("g");
    TestTopic whole = wire.createTopic("whole", 10);
    TestTopic small = wire.createTopic("small", 1);
    wire.call(commitRequest(group, whole, 0, 1));
    wire.call(offsetDeleteRequest(group, whole, whole));
    wire.call(offsetDeleteRequest(group, whole, small, whole, small));
    wire.call(offsetDeleteRequest(group, whole, unknown(wire), whole, unknown(wire)));
  }

  private static TestTopic unknown(Wire wire) {
    return new TestTopic(wire.name("unknown"), new Uuid(7, 7));
  }

  private static OffsetCommitRequestData.OffsetCommitRequestPartition partition(
      int index, long offset, String metadata) {
    return new OffsetCommitRequestData.OffsetCommitRequestPartition()
        .setPartitionIndex(index)
        .setCommittedOffset(offset)
        .setCommittedMetadata(metadata);
  }
}
