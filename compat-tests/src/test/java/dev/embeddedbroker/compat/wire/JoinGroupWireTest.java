package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.LONG_MILLIS;
import static dev.embeddedbroker.compat.wire.ClassicPeer.describeRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.stable;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.JoinGroupResponseData;

class JoinGroupWireTest {
  @WireCase(Api.JOIN_GROUP)
  void membersJoinAndRejoin(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    stable(a, b);
    b.join();
    b.subscribed("other").startJoin();
    a.join();
    b.finishJoin();
    // Between join and sync, an unchanged member is told the same again.
    a.join();
    b.join();
    a.sync(a, b);
    a.startJoin();
    b.join();
    a.finishJoin();
  }

  @WireCase(Api.JOIN_GROUP)
  void refusesBadJoins(Wire wire) {
    String group = wire.group("g");
    wire.awaitGroupCoordinator("");
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    for (int round = 0; round < 2; round++) {
      ClassicPeer stranger = new ClassicPeer(wire, group, "x");
      wire.call(stranger.joinRequest().setGroupId(""));
      wire.call(stranger.joinRequest().setMemberId("unknown"));
      wire.call(stranger.joinRequest().setSessionTimeoutMs(0));
      wire.call(
          stranger.joinRequest().setSessionTimeoutMs(Integer.MAX_VALUE).setMemberId("unknown"));
      wire.call(describeRequest(group));
      wire.call(stranger.joinRequest().setProtocolType(""));
      wire.call(stranger.speaking("consumer").joinRequest());
      wire.call(describeRequest(group));
      a.join();
    }
    wire.call(new ClassicPeer(wire, group, "y").speaking("connect", "range").joinRequest());
    wire.call(new ClassicPeer(wire, group, "z").speaking("consumer", "sticky").joinRequest());
    a.speaking("consumer", "sticky").join();
  }

  @WireCase(Api.JOIN_GROUP)
  void membersVoteOnTheProtocolOfAnyType(Wire wire) {
    String group = wire.group("g");
    stable(
        new ClassicPeer(wire, group, "a").speaking("connect", "only-a", "eager", "sessioned"),
        new ClassicPeer(wire, group, "b").speaking("connect", "sessioned", "eager"),
        new ClassicPeer(wire, group, "c").speaking("connect", "only-c", "sessioned", "eager"));
    wire.call(describeRequest(group));
  }

  @WireCase(Api.JOIN_GROUP)
  void joinCompletesWhenTheOtherMemberLeaves(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a")).get(0);
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    b.startJoin();
    wire.call(a.leaveRequest());
    b.finishJoin();
  }

  @WireCase(Api.JOIN_GROUP)
  void parkedJoinEndsWhenItsMemberLeaves(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    stable(a, b);
    a.startJoin();
    wire.call(a.leaveRequest());
    a.finishJoin();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void memberThatDoesNotRejoinOrSyncInTimeIsDropped(Wire wire) {
    String group = wire.group("g");
    ClassicPeer patient = new ClassicPeer(wire, group, "patient");
    ClassicPeer hasty = new ClassicPeer(wire, group, "hasty").timeouts(LONG_MILLIS, 50);
    stable(patient, hasty);
    wire.call(patient.leaveRequest());
    hasty.await(described -> described.groupState().equals("Empty"));
    hasty.join();
    new ClassicPeer(wire, group, "no-sync").timeouts(LONG_MILLIS, 50).join();
    hasty.await(described -> described.groupState().equals("Empty"));
    new ClassicPeer(wire, group, "last").join();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9)
  void lateStaticMemberKeepsItsPlaceButNotTheLead(Wire wire) {
    String group = wire.group("g");
    stable(new ClassicPeer(wire, group, "a").instance("i"));
    // A restart sets the time-out with no rebalance, so no sync has to beat it.
    new ClassicPeer(wire, group, "a").instance("i").timeouts(LONG_MILLIS, 50).join();
    new ClassicPeer(wire, group, "b").timeouts(LONG_MILLIS, 50).join();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 5)
  void staticMembersRestartWithNoRebalance(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a").instance("ia");
    ClassicPeer b = new ClassicPeer(wire, group, "b").instance("ib");
    stable(a, b);
    for (String instance : List.of("ib", "ia")) {
      ClassicPeer restarted =
          new ClassicPeer(wire, group, "new")
              .instance(instance)
              .timeouts(LONG_MILLIS / 2, LONG_MILLIS);
      restarted.join();
      restarted.sync();
    }
    wire.call(a.joinRequest());
    wire.call(b.heartbeatRequest());
    wire.call(a.joinRequest().setGroupInstanceId("unknown"));
    wire.call(describeRequest(group));
  }

  @WireCase(value = Api.JOIN_GROUP, from = 5)
  void restartInARebalanceFencesTheParkedJoin(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a")).get(0);
    ClassicPeer b = new ClassicPeer(wire, group, "b").instance("i");
    b.startJoin();
    Link.Pending restarted = wire.connect().send(b.joinRequest());
    b.finishJoin();
    a.join();
    restarted.get();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 5)
  void oddInstanceIds(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    JoinGroupResponseData promised = wire.call(a.joinRequest());
    wire.call(a.joinRequest().setMemberId(promised.memberId()).setGroupInstanceId("i"));
    new ClassicPeer(wire, wire.group("empty"), "b").instance("").join();
  }
}
