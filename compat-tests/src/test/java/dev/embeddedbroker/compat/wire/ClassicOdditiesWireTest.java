package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.LONG_MILLIS;
import static dev.embeddedbroker.compat.wire.ClassicPeer.commitRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.describeRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetDeleteRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetFetchRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.stable;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;

/** Requests to classic groups that the Java client would not send, but another client might. */
class ClassicOdditiesWireTest {
  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void promisedIdIsNotAMemberButHoldsUpARebalance(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 1);
    ClassicPeer promised = new ClassicPeer(wire, group, "promised");
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a")).get(0);
    promised.id = wire.<JoinGroupResponseData>call(promised.joinRequest()).memberId();
    promised.generation = a.generation;
    wire.call(promised.heartbeatRequest());
    wire.call(promised.commitRequest(topic, 0, 1));
    promised.sync();
    a.startJoin();
    wire.call(describeRequest(group));
    wire.call(promised.leaveRequest());
    a.finishJoin();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void groupWithOnlyAPromisedId(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    a.id = wire.<JoinGroupResponseData>call(a.joinRequest()).memberId();
    wire.call(describeRequest(group));
    GroupAdminWireTest.list(wire, new ListGroupsRequestData());
    wire.call(a.heartbeatRequest());
    wire.call(a.leaveRequest());
    wire.call(describeRequest(group));
    a.id = wire.<JoinGroupResponseData>call(a.joinRequest().setMemberId("")).memberId();
    wire.call(GroupAdminWireTest.delete(group));
    a.join();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void reorderedProtocolsStartARebalance(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a").speaking("consumer", "x", "y");
    ClassicPeer b = new ClassicPeer(wire, group, "b").speaking("consumer", "x", "y");
    stable(a, b);
    b.timeouts(LONG_MILLIS / 2, LONG_MILLIS).join();
    b.speaking("consumer", "y", "x").startJoin();
    wire.call(describeRequest(group));
    new ClassicPeer(wire, wire.group("nameless"), "d").speaking("consumer", "").join();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void emptyGroupTakesAnotherProtocolType(Wire wire) {
    String group = wire.group("g");
    wire.call(stable(new ClassicPeer(wire, group, "a")).get(0).leaveRequest());
    ClassicPeer b = stable(new ClassicPeer(wire, group, "b").speaking("connect", "eager")).get(0);
    wire.call(b.leaveRequest());
    wire.call(describeRequest(group));
    wire.call(offsetDeleteRequest(group, wire.createTopic("t", 1)));
  }

  @WireCase(value = Api.JOIN_GROUP, from = 8)
  void staticRestartThatChangesTheProtocolRebalances(Wire wire) {
    String group = wire.group("g");
    stable(new ClassicPeer(wire, group, "a").instance("i").speaking("consumer", "x", "y"));
    stable(
        new ClassicPeer(wire, group, "a")
            .instance("i")
            .speaking("consumer", "x", "y")
            .subscribed("other"));
    wire.call(describeRequest(group));
    new ClassicPeer(wire, group, "a").instance("i").speaking("consumer", "y", "x").join();
    // Now between join and sync.
    stable(new ClassicPeer(wire, group, "a").instance("i").speaking("consumer", "y", "x"));
    new ClassicPeer(wire, group, "a").instance("i").speaking("consumer", "z").join();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void nullClientId(Wire wire) {
    ClassicPeer a = new ClassicPeer(wire, wire.group("g"), "a");
    a.link.clientId(null);
    stable(a);
    wire.call(describeRequest(wire.name("g")));
  }

  @WireCase(value = Api.SYNC_GROUP, from = 5)
  void assignmentsForStrangersAndTwiceForOne(Wire wire) {
    ClassicPeer a = new ClassicPeer(wire, wire.group("g"), "a");
    a.join();
    SyncGroupRequestData request = a.syncRequest(a, a, a);
    request.assignments().get(1).setAssignment(new byte[] {1});
    request.assignments().get(2).setMemberId("stranger");
    wire.call(request);
  }

  @WireCase(Api.OFFSET_DELETE)
  void subscriptionThatCannotBeRead(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 1);
    wire.call(commitRequest(group, topic, 0, 1));
    ClassicPeer a = new ClassicPeer(wire, group, "a").instance("i");
    JoinGroupRequestData request = a.joinRequest();
    request.protocols().find("range").setMetadata(new byte[] {0, 0, 1});
    wire.call(request);
    wire.call(offsetDeleteRequest(group, topic));
    wire.call(offsetFetchRequest(group));
  }

  @WireCase(value = Api.OFFSET_FETCH, from = 7)
  void oddTopicsPartitionsAndGroups(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 1);
    TestTopic nameless = new TestTopic("", Uuid.ZERO_UUID);
    wire.call(commitRequest(group, topic, 0, 1));
    wire.call(commitRequest(group, nameless, 0, 1));
    wire.call(offsetFetchRequest(group, nameless, topic));
    OffsetFetchRequestData request = offsetFetchRequest(group, topic);
    request.topics().get(0).setPartitionIndexes(List.of(0, 0, -1));
    request.groups().get(0).topics().get(0).setPartitionIndexes(List.of(0, 0, -1));
    request.groups().add(request.groups().get(0).duplicate().setTopics(List.of()));
    wire.call(request);
    wire.call(request.setGroups(List.of()));
  }

  @WireCase(value = Api.OFFSET_COMMIT, from = 9)
  void sameTopicTwice(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 2);
    OffsetCommitRequestData request = commitRequest(group, topic, 0, 1);
    request.topics().addAll(commitRequest(group, topic, 1, 2).topics());
    request.topics().addAll(commitRequest(group, topic, 0, 3).topics());
    wire.call(request);
    wire.call(offsetFetchRequest(group));
  }
}
