package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.LONG_MILLIS;
import static dev.embeddedbroker.compat.wire.ClassicPeer.describeRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.identity;
import static dev.embeddedbroker.compat.wire.ClassicPeer.leaveRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.stable;

import dev.embeddedbroker.Api;
import java.util.Arrays;
import org.apache.kafka.common.message.JoinGroupResponseData;

/** SyncGroup, Heartbeat and LeaveGroup. */
class ClassicMembershipWireTest {
  @WireCase(Api.SYNC_GROUP)
  void followerWaitsForTheLeader(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a")).get(0);
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    b.startJoin();
    a.sync(a);
    a.join();
    b.finishJoin();
    Link.Pending follower = b.link.send(b.syncRequest(a, b)).expectParked();
    a.sync(b);
    follower.get();
    a.sync(a, b);
  }

  @WireCase(Api.SYNC_GROUP)
  void parkedSyncFailsWhenTheLeaderLeaves(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = stable(new ClassicPeer(wire, group, "a")).get(0);
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    b.startJoin();
    a.join();
    b.finishJoin();
    Link.Pending follower = b.link.send(b.syncRequest());
    wire.call(a.leaveRequest());
    follower.get();
  }

  @WireCase(Api.SYNC_GROUP)
  void refusesBadSyncs(Wire wire) {
    ClassicPeer a = new ClassicPeer(wire, wire.group("g"), "a").instance("i");
    wire.call(a.syncRequest());
    a.join();
    wire.call(a.syncRequest().setGroupId(""));
    wire.call(a.syncRequest().setGenerationId(7));
    wire.call(a.syncRequest().setMemberId("unknown"));
    wire.call(a.syncRequest(a).setGroupInstanceId("unknown"));
    for (String type : Arrays.asList("connect", null, "consumer")) {
      for (String protocol : Arrays.asList("sticky", null, "range")) {
        wire.call(a.syncRequest(a).setProtocolType(type).setProtocolName(protocol));
      }
    }
    wire.call(a.leaveRequest());
    a.sync();
  }

  @WireCase(Api.HEARTBEAT)
  void heartbeatsInEveryState(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a").instance("i");
    Runnable heartbeats =
        () -> {
          wire.call(a.heartbeatRequest());
          wire.call(a.heartbeatRequest().setGenerationId(7));
          wire.call(a.heartbeatRequest().setMemberId("unknown"));
          wire.call(a.heartbeatRequest().setGroupInstanceId("unknown"));
          wire.call(a.heartbeatRequest().setGroupInstanceId(null));
        };
    wire.call(a.heartbeatRequest().setGroupId(""));
    heartbeats.run();
    a.join();
    heartbeats.run();
    a.sync(a);
    heartbeats.run();
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    b.startJoin();
    heartbeats.run();
    wire.call(a.leaveRequest());
    b.finishJoin();
    wire.call(b.leaveRequest());
    heartbeats.run();
  }

  @WireCase(value = Api.HEARTBEAT, from = 4)
  void restartedStaticMemberHasItsNewSessionTimeout(Wire wire) {
    String group = wire.group("g");
    stable(new ClassicPeer(wire, group, "a").instance("i"));
    ClassicPeer restarted =
        new ClassicPeer(wire, group, "a").instance("i").timeouts(50, LONG_MILLIS);
    restarted.join();
    // The old time-out runs until the new process is first heard from.
    wire.quietly(restarted.heartbeatRequest());
    restarted.await(described -> described.groupState().equals("Empty"));
    wire.call(restarted.heartbeatRequest());
  }

  @WireCase(Api.LEAVE_GROUP)
  void membersLeave(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    wire.call(a.leaveRequest());
    wire.call(a.leaveRequest().setGroupId(""));
    stable(a, b);
    wire.call(leaveRequest(group, identity("unknown", null)));
    wire.call(leaveRequest(group));
    wire.call(describeRequest(group));
    wire.call(a.leaveRequest());
    wire.call(a.leaveRequest());
    wire.call(describeRequest(group));
    wire.call(b.leaveRequest());
    wire.call(b.leaveRequest());
    JoinGroupResponseData promised = wire.call(a.joinRequest().setMemberId(""));
    wire.call(leaveRequest(group, identity(promised.memberId(), null)));
    wire.call(a.joinRequest().setMemberId(promised.memberId()));
    new ClassicPeer(wire, group, "c").join();
  }

  @WireCase(value = Api.LEAVE_GROUP, from = 3)
  void severalLeaveByInstanceId(Wire wire) {
    String group = wire.group("g");
    ClassicPeer a = new ClassicPeer(wire, group, "a").instance("ia");
    ClassicPeer b = new ClassicPeer(wire, group, "b").instance("ib");
    ClassicPeer c = new ClassicPeer(wire, group, "c").instance("ic");
    stable(a, b, c);
    wire.call(
        leaveRequest(
            group,
            identity("wrong", "ia"),
            identity(a.id, "unknown"),
            identity("", "unknown"),
            identity("", null)));
    wire.call(leaveRequest(group, identity("", "ib"), identity(c.id, null), identity("", "ib")));
    wire.call(describeRequest(group));
    a.join();
  }
}
