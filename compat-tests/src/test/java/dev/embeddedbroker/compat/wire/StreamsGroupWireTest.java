package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.StreamsScript.pair;
import static dev.embeddedbroker.compat.wire.StreamsScript.reading;
import static dev.embeddedbroker.compat.wire.StreamsScript.tasks;

import dev.embeddedbroker.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Endpoint;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskOffset;

/** The members of a streams group, their tasks and their offsets. */
class StreamsGroupWireTest {
  private static final int MOVES = 120;

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void malformedHeartbeats(Wire wire) {
    var s = new StreamsScript(wire, 2);
    var offset = new TaskOffset().setSubtopologyId("0");
    Stream.of(
            s.join(" "),
            s.join("a").setGroupId(""),
            s.join("a").setInstanceId(""),
            s.join("a").setRackId(""),
            s.join("a").setRebalanceTimeoutMs(-1),
            s.join("a").setActiveTasks(null),
            s.join("a").setStandbyTasks(tasks("0", 0)),
            s.join("a").setWarmupTasks(null),
            s.join("a").setTopology(null),
            s.beat("a", -2),
            s.beat("a", -3),
            s.beat("a", 1).setStandbyTasks(List.of()),
            s.join("a").setMemberEpoch(1),
            s.join("a").setClientTags(List.of(pair("k", "1"), pair("k", "2"))),
            s.beat("a", 1),
            s.beat("a", -1),
            s.join("a"),
            s.beat("b", 2),
            s.beat("b", -1),
            s.beat("a", 3),
            s.beat("a", 1),
            s.owning("a", 2, 2),
            s.owning("a", 2, -1),
            s.owning("a", 2).setWarmupTasks(tasks("other", 0)),
            s.beat("a", 2).setTaskOffsets(List.of(offset, offset)),
            s.beat("a", 2).setTaskEndOffsets(List.of(offset, offset)),
            s.beat("a", 2).setInstanceId("unknown"))
        .forEach(wire::call);
    s.describe();
  }

  /**
   * Members of three processes come, go and heartbeat at random, and are not always quick to obey.
   */
  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void tasksMoveAlike(Wire wire) {
    var s = new StreamsScript(wire, 4).stateful(4);
    s.topology =
        List.of(
            s.topology.get(0), reading("1", s.createTopic("wide", 3), s.createTopic("narrow", 1)));
    s.configure("streams.num.standby.replicas", 1 + wire.version());
    // These stay, so that every standby has a process to go to.
    int founders = 2 + wire.version();
    var random = new Random(wire.version());
    List<StreamsScript.Client> clients = new ArrayList<>();
    OffsetsTopicWireTest.compareWrites(
        wire,
        s.group,
        () -> {
          for (int move = 0; move < MOVES; move++) {
            int dice = random.nextInt(20);
            if (clients.size() < founders || (dice < 3 && clients.size() < 6)) {
              int process = clients.size() < founders ? clients.size() : random.nextInt(3);
              clients.add(
                  s
                  .new Client(
                      s.join("m" + move)
                          .setProcessId("p" + process)
                          .setUserEndpoint(
                              process == 0
                                  ? null
                                  : new Endpoint().setHost("host" + process).setPort(80))));
            } else if (dice < 4 && clients.size() > founders) {
              wire.call(
                  s.beat(
                      clients.remove(founders + random.nextInt(clients.size() - founders)).id, -1));
            } else if (dice < 6) {
              clients.get(random.nextInt(clients.size())).beatSilently();
            } else if (dice < 7) {
              s.describe();
            } else {
              clients.get(random.nextInt(clients.size())).acknowledge();
            }
          }
          clients.forEach(client -> wire.call(s.beat(client.id, -1)));
          wire.call(GroupAdminWireTest.delete(s.group));
        });
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void aMemberThatMissedAResponseOrStartsAgain(Wire wire) {
    var s = new StreamsScript(wire, 2);
    Stream.of(
            s.join("a"),
            s.beat("a", 2).setRackId("east"),
            s.beat("a", 2),
            s.owning("a", 2, 0).setWarmupTasks(tasks("0", 1)),
            s.owning("a", 2, 0).setStandbyTasks(tasks("0", 1)),
            s.owning("a", 2, 0, 1),
            s.join("a"),
            s.join("b"),
            s.beat("a", 3),
            s.join("a"),
            s.beat("b", 4))
        .forEach(wire::call);
    s.describe();
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void staticMembers(Wire wire) {
    var s = new StreamsScript(wire, 2);
    var endpoint = new Endpoint().setHost("host").setPort(80);
    OffsetsTopicWireTest.compareWrites(
        wire,
        s.group,
        () -> {
          Stream.of(
                  s.join("a").setInstanceId("i"),
                  s.join("b").setInstanceId("i"),
                  s.beat("b", 2).setInstanceId("i"),
                  s.beat("b", -2).setInstanceId("i"),
                  s.beat("a", -2).setInstanceId("j"),
                  s.beat("a", -2).setInstanceId("i"),
                  s.beat("a", 2).setInstanceId("i"),
                  s.describeRequest(),
                  s.join("b")
                      .setInstanceId("i")
                      .setProcessId("process-a")
                      .setUserEndpoint(endpoint),
                  s.describeRequest(),
                  s.join("c"),
                  s.beat("b", 2).setInstanceId("i"),
                  s.beat("b", -2).setInstanceId("i"),
                  s.beat("c", 3),
                  s.join("d").setInstanceId("i"),
                  s.describeRequest(),
                  s.beat("d", -1).setInstanceId("i"),
                  s.describeRequest())
              .forEach(wire::call);
        });
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void aShutdownRequestStandsUntilTheGroupIsEmpty(Wire wire) {
    var s = new StreamsScript(wire, 1);
    Stream.of(
            s.join("a").setShutdownApplication(true),
            s.join("b"),
            s.beat("gone", -1).setShutdownApplication(true),
            s.beat("a", 2).setShutdownApplication(true),
            s.beat("a", -1),
            s.join("c"),
            s.beat("b", -1),
            s.beat("c", -1),
            s.join("d"))
        .forEach(wire::call);
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void groupConfigs(Wire wire) {
    var s = new StreamsScript(wire, 2).stateful(2);
    var a = s.new Client(s.join("a").setClientTags(List.of(pair("zone", "1"))));
    var b = s.new Client(s.join("b"));
    List.of(a, a, b).forEach(StreamsScript.Client::acknowledge);
    s.configure("streams.num.standby.replicas", 1);
    List.of(a, b).forEach(StreamsScript.Client::acknowledge);
    s.configure("streams.rack.aware.assignment.tags", "zone,cluster");
    s.configure("streams.heartbeat.interval.ms", 250);
    List.of(a, b).forEach(StreamsScript.Client::acknowledge);
    s.configure("streams.assignment.interval.ms", 15_000);
    wire.call(s.beat("b", -1));
    a.acknowledge();
    s.describe();
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void theInitialDelayHoldsBackTheFirstAssignment(Wire wire) {
    var s = new StreamsScript(wire, 2);
    s.configure("streams.initial.rebalance.delay.ms", 300_000);
    Stream.of(
            s.join("a"),
            s.join("b"),
            s.beat("a", 1),
            s.describeRequest(),
            s.beat("a", -1),
            s.beat("b", -1),
            s.join("c"),
            s.describeRequest())
        .forEach(wire::call);
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void aMemberThatKeepsARevokedTaskIsRemoved(Wire wire) {
    var s = new StreamsScript(wire, 2);
    Stream.of(s.join("a").setRebalanceTimeoutMs(1), s.join("b"), s.owning("a", 2, 0, 1))
        .forEach(wire::call);
    wire.eventually(
        s.describeRequest(),
        (StreamsGroupDescribeResponseData r) -> r.groups().get(0).members().size() == 1);
    wire.call(s.beat("a", 2));
    wire.call(s.beat("b", 3));
  }

  @WireCase(Api.STREAMS_GROUP_DESCRIBE)
  void describe(Wire wire) {
    var s = new StreamsScript(wire, 2).stateful(2);
    String classic = wire.group("classic");
    wire.call(s.common.commit("", -1, 0).setGroupId(classic));
    var offsets =
        List.of(
            new TaskOffset().setSubtopologyId("0").setPartition(1).setOffset(9),
            new TaskOffset().setSubtopologyId("0").setOffset(4));
    wire.call(
        s.join("a")
            .setRackId("east")
            .setInstanceId("i")
            .setClientTags(List.of(pair("zone", "1"), pair("cluster", "2")))
            .setUserEndpoint(new Endpoint().setHost("host").setPort(65_535)));
    s.describe();
    wire.call(
        s.beat("a", 2)
            .setInstanceId("i")
            .setTaskOffsets(offsets)
            .setTaskEndOffsets(offsets.subList(0, 1)));
    wire.call(s.join("b"));
    wire.call(
        s.describeRequest()
            .setIncludeAuthorizedOperations(true)
            .setGroupIds(List.of(s.group, "", wire.group("absent"), classic, s.group)));
    wire.call(s.describeRequest().setGroupIds(List.of()));
  }

  @WireCase(Api.OFFSET_COMMIT)
  void commits(Wire wire) {
    var s = new StreamsScript(wire, 2);
    Stream.of(
            s.join("a"),
            s.common.commit("a", 2, 0),
            s.common.commit("a", 3, 0),
            s.common.commit("a", 1, 0),
            s.common.commit("b", 2, 0),
            s.common.commit("", -1, 0),
            s.join("b"),
            s.owning("a", 2),
            s.common.commit("a", 2, 0),
            s.common.commit("a", 2, 1),
            s.common.fetch("a", 3),
            s.common.fetch("a", 2),
            s.common.fetch("c", 2),
            s.common.fetch(null, 2),
            s.common.fetch(null, -1),
            s.beat("a", -1),
            s.beat("b", -1),
            s.common.commit("", -1, 1))
        .forEach(wire::call);
  }

  @WireCase(value = Api.TXN_OFFSET_COMMIT, from = 5)
  void transactionalCommits(Wire wire) {
    var s = new StreamsScript(wire, 2);
    var producer = ScriptedProducer.start(wire, "t");
    Stream.of(s.join("a"), s.join("b"), s.owning("a", 2)).forEach(wire::call);
    for (int partition = 0; partition < 2; partition++) {
      for (int epoch = 1; epoch <= 4; epoch++) {
        wire.call(
            producer
                .offsets(s.group, s.common.topic, partition, 5)
                .setMemberId("a")
                .setGenerationIdOrMemberEpoch(epoch));
      }
    }
    wire.call(
        producer
            .offsets(s.group, s.common.topic, 0, 5)
            .setMemberId("ghost")
            .setGenerationIdOrMemberEpoch(3));
    wire.call(producer.offsets(s.group, s.common.topic, 0, 5));
    producer.end(producer.abort());
  }

  @WireCase(value = Api.STREAMS_GROUP_HEARTBEAT, from = 1, on = Brokers.ThreeNodes.class)
  void onlyTheCoordinatorServesAGroup(Wire wire) {
    String group = wire.group("g");
    Link other = wire.connect((wire.awaitGroupCoordinator(group) + 1) % 3);
    other.call(
        new StreamsGroupHeartbeatRequestData()
            .setGroupId(group)
            .setMemberId("a")
            .setMemberEpoch(1));
    other.call(new StreamsGroupDescribeRequestData().setGroupIds(List.of(group)));
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void otherTypesOfGroup(Wire wire) {
    var s = new StreamsScript(wire, 1);
    ConsumerScript other = s.common;
    var offsetDelete = ClassicPeer.offsetDeleteRequest(s.group, other.topic);
    Stream.of(
            other.commit("", -1, 0),
            s.beat("a", 1),
            s.beat("a", -1),
            s.join("a"),
            other.fetch(null, -1),
            other.join("c"),
            other.classicJoin(""),
            other.classicBeat("a", 2),
            other.sync("a", 2),
            other.classicLeave("a", null),
            other.describeRequest(),
            new DescribeGroupsRequestData().setGroups(List.of(s.group)),
            offsetDelete,
            GroupAdminWireTest.delete(s.group))
        .forEach(wire::call);
    wire.callForOwnEntries(
        new ListGroupsRequestData()
            .setTypesFilter(List.of("Streams"))
            .setStatesFilter(List.of("stable")));
    Stream.of(s.beat("a", -1), other.join("c"), offsetDelete).forEach(wire::call);
    other.classicGroup(other.classicJoin(""), other.assignment(null, 0));
    wire.call(s.join("a"));
    s.describe();

    String consumers = wire.group("consumers");
    Stream.of(
            other.join("c").setGroupId(consumers),
            other.beat("c", -1).setGroupId(consumers),
            s.join("a").setGroupId(consumers))
        .forEach(wire::call);
  }
}
