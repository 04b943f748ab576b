package dev.embeddedbroker.compat.wire;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * What a random script acts on: topic "a", topic "b" once it is created, and a group with a dynamic
 * and a static member. A move returns once its effects are visible, so that no script has a race.
 */
final class Playground {
  private static final int TIMEOUT_MILLIS = 60_000;
  private static final long EARLIEST = -2;
  private static final long MAX_TIMESTAMP = -3;

  final Wire wire;
  final String group;

  private final Map<String, TestTopic> topics = new HashMap<>();
  // Two, since Kafka picks the heir to a leader among three by the hashes of their random ids.
  private final List<ClassicPeer> members;
  private ClassicPeer parked;
  private ClassicPeer leader;
  private int joins;

  Playground(Wire wire) {
    this.wire = wire;
    group = wire.group("g");
    topics.put("a", wire.createTopic("a", 2));
    topics.put("b", new TestTopic(wire.name("b"), new Uuid(7, 7)));
    members =
        List.of(
            new ClassicPeer(wire, group, "m0"),
            new ClassicPeer(wire, group, "m1").instance("static"));
  }

  /** A deleted topic keeps its last id. */
  TestTopic topic(String label) {
    return topics.get(label);
  }

  ClassicPeer member(int index) {
    return members.get(index);
  }

  void listOffsets(String label, int partition, long timestamp, int version) {
    // docs/differences.md lists this: Kafka's largest timestamp may be a deleted record's.
    if (timestamp != MAX_TIMESTAMP || startOffset(label, partition) <= 0) {
      wire.call(Requests.listOffsets(topic(label), partition, timestamp), version);
    }
  }

  void join(int index, String topic) {
    ClassicPeer joiner = member(index);
    ClassicPeer other = member(1 - index);
    if (joiner == parked) {
      return;
    }
    var described = describe();
    if (!has(described, joiner)) {
      joiner.id = "";
    }
    // A new subscription each time, so that every join is part of a rebalance.
    joiner.subscribed(topic(topic).name(), "change-" + joins++);
    if (has(described, other) && other != parked) {
      joiner.startJoin();
      parked = joiner;
    } else {
      noteLeader(joiner.join());
      finishParkedJoin();
    }
  }

  void sync(int index, int version) {
    ClassicPeer member = member(index);
    var described = describe();
    boolean wouldWait =
        described.groupState().equals("CompletingRebalance")
            && has(described, member)
            && member != leader;
    if (!wouldWait) {
      wire.call(member.syncRequest(member(0), member(1)), version);
    }
  }

  void leave(int index, int version) {
    boolean present = has(describe(), member(index));
    wire.call(member(index).leaveRequest(), version);
    if (present) {
      finishParkedJoin();
    }
  }

  void createTopic(String label, int partitions, int version) {
    String name = topic(label).name();
    CreateTopicsRequestData request = new CreateTopicsRequestData().setTimeoutMs(TIMEOUT_MILLIS);
    request
        .topics()
        .add(
            new CreateTopicsRequestData.CreatableTopic()
                .setName(name)
                .setNumPartitions(partitions)
                .setReplicationFactor((short) 1));
    CreateTopicsResponseData response = wire.call(request, version);
    if (response.topics().find(name).errorCode() == 0) {
      topics.put(label, wire.awaitTopic(name, partitions));
    }
  }

  void growTopic(String label, int count, int version) {
    String name = topic(label).name();
    CreatePartitionsRequestData request =
        new CreatePartitionsRequestData().setTimeoutMs(TIMEOUT_MILLIS);
    request
        .topics()
        .add(
            new CreatePartitionsRequestData.CreatePartitionsTopic()
                .setName(name)
                .setCount(count)
                .setAssignments(null));
    CreatePartitionsResponseData response = wire.call(request, version);
    if (response.results().get(0).errorCode() == 0) {
      wire.awaitTopic(name, count);
    }
  }

  void deleteTopic(String label, int version) {
    TestTopic topic = topic(label);
    wire.call(Requests.deleteTopic(topic.name()), version);
    wire.awaitNoTopic(topic.name());
    for (int partition = 0; partition < 3; partition++) {
      wire.settle(
          Requests.listOffsets(topic, partition, -1),
          (ListOffsetsResponseData end) ->
              end.topics().get(0).partitions().get(0).errorCode()
                  == Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
    }
    // The versions that go by id hide the offsets of a deleted topic before they are gone.
    wire.link()
        .settle(
            ClassicPeer.offsetFetchRequest(group),
            9,
            (OffsetFetchResponseData all) ->
                all.groups().get(0).topics().stream()
                    .noneMatch(each -> each.name().equals(topic.name())));
  }

  /** Shows what the moves did but did not look at. */
  void compareFinalState() {
    wire.call(ClassicPeer.describeRequest(group));
    wire.call(ClassicPeer.offsetFetchRequest(group));
    ListOffsetsResponseData start = wire.call(Requests.listOffsets(topic("a"), 0, EARLIEST));
    wire.call(Requests.fetch(topic("a"), 0, start.topics().get(0).partitions().get(0).offset()));
  }

  private long startOffset(String label, int partition) {
    ListOffsetsResponseData start =
        wire.quietly(Requests.listOffsets(topic(label), partition, EARLIEST));
    return start.topics().get(0).partitions().get(0).offset();
  }

  private void finishParkedJoin() {
    if (parked != null) {
      noteLeader(parked.finishJoin());
      parked = null;
    }
  }

  private void noteLeader(JoinGroupResponseData response) {
    members.stream()
        .filter(member -> response.errorCode() == 0 && member.id.equals(response.leader()))
        .forEach(member -> leader = member);
  }

  private DescribeGroupsResponseData.DescribedGroup describe() {
    return wire.<DescribeGroupsResponseData>quietly(ClassicPeer.describeRequest(group))
        .groups()
        .get(0);
  }

  private static boolean has(
      DescribeGroupsResponseData.DescribedGroup described, ClassicPeer peer) {
    return described.members().stream().anyMatch(member -> member.memberId().equals(peer.id));
  }
}
