package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;

/** Groups that change protocol, and classic members inside a consumer group. */
class GroupMigrationWireTest {
  @WireCase(Api.JOIN_GROUP)
  void liveGroupUpgradesAndDowngrades(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    String old = s.classicGroup(s.classicJoin(""), s.assignment(null, 0, 1));
    wire.call(s.join("new"));
    s.describe();
    s.describeClassic();
    wire.call(s.commit(old, 1, 1));
    wire.call(s.classicBeat(old, 1));
    wire.call(s.classicJoin(old));
    wire.call(s.sync(old, 2));
    wire.call(s.classicBeat(old, 2));
    wire.call(s.commit(old, 1, 1));
    wire.call(s.beat("new", 2));
    s.describe();
    wire.call(s.beat("new", -1));
    s.describe();
    s.describeClassic();
    wire.call(s.classicBeat(old, 2));
    wire.call(s.classicJoin(old));
    wire.call(s.fetch(null, -1));
  }

  @WireCase(Api.SYNC_GROUP)
  void cooperativeMemberRevokesInTwoRounds(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    String old = s.classicGroup(s.classicJoin(""), s.assignment(null, 0, 1));
    wire.call(s.join("new"));
    wire.call(s.sync(old, 1));
    wire.call(s.classicJoin(old, 0, 1));
    wire.call(s.sync(old, 2));
    wire.call(s.sync(old, 1).setProtocolName("sticky"));
    wire.call(s.sync(old, 1).setProtocolType("connect"));
    wire.call(s.sync("new", 2));
    wire.call(s.sync(old, 1));
    wire.call(s.beat("new", 2));
    wire.call(s.classicBeat(old, 1));
    wire.call(s.classicJoin(old, 0));
    wire.call(s.sync(old, 2));
    wire.call(s.beat("new", 2));
  }

  @WireCase(Api.HEARTBEAT)
  void classicNewcomerRejoinsOnceItsPartitionIsFree(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a"));
    String old = s.enter(s.classicJoin("")).memberId();
    wire.call(s.sync(old, 3));
    wire.call(s.classicBeat(old, 3));
    wire.call(s.classicBeat(old, 2));
    wire.call(s.classicBeat("a", 2));
    wire.call(s.classicBeat("nobody", 3));
    wire.call(s.classicBeat(old, 3).setGroupInstanceId("unknown"));
    wire.call(s.beat("a", 2));
    wire.call(s.owning("a", 2, 0));
    wire.call(s.classicBeat(old, 3));
    wire.call(s.classicJoin(old));
    wire.call(s.sync(old, 3));
    s.describe();
  }

  @WireCase(Api.JOIN_GROUP)
  void classicMemberMustFitTheConsumerGroup(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a"));
    wire.call(s.classicJoin("").setProtocolType("connect"));
    s.enter(s.classicJoin("", "range", new byte[] {0, 0, 9}));
    s.enter(s.classicJoin(""));
    s.enter(s.classicJoin("", "sticky", s.classicJoin("").protocols().find("range").metadata()));
    s.describe();
  }

  @WireCase(Api.LEAVE_GROUP)
  void leaveGroupRemovesMembersOfEitherProtocol(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    wire.call(s.join("a").setInstanceId("i"));
    String old = s.enter(s.classicJoin("")).memberId();
    wire.call(s.classicLeave("nobody", null));
    wire.call(s.classicLeave(old, null));
    wire.call(s.classicLeave("other", "i"));
    s.describe();
    wire.call(s.classicLeave("", "i"));
    wire.call(s.classicLeave("a", null));
    s.describe();
  }

  @WireCase(value = Api.JOIN_GROUP, from = 5)
  void staticMemberChangesProtocolWithNoRebalance(Wire wire) {
    var s = new ConsumerScript(wire, 2);
    String old =
        s.classicGroup(s.classicJoin("").setGroupInstanceId("i"), s.assignment(null, 0, 1));
    wire.call(s.join("new").setInstanceId("i"));
    wire.call(s.classicBeat(old, 1).setGroupInstanceId("i"));
    wire.call(s.classicJoin(old).setGroupInstanceId("i"));
    s.describe();
    wire.call(s.beat("new", -2).setInstanceId("i"));
    JoinGroupResponseData back = wire.call(s.classicJoin("").setGroupInstanceId("i"));
    wire.call(s.sync(back.memberId(), back.generationId()));
    s.describeClassic();
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void emptyGroupChangesTypeAndKeepsItsOffsets(Wire wire) {
    var s = new ConsumerScript(wire, 1);
    wire.call(s.commit("", -1, 0));
    wire.call(s.beat("a", 1));
    wire.call(s.beat("a", -1));
    wire.call(s.join("a"));
    wire.call(s.fetch("a", 2));
    wire.call(s.beat("a", -1));
    s.enter(s.classicJoin(""));
    s.describe();
    wire.call(s.fetch(null, -1));
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void groupOfAnotherProtocolTypeIsNotUpgraded(Wire wire) {
    var s = new ConsumerScript(wire, 1);
    refusesUpgrade(wire, s, s.classicJoin("").setProtocolType("connect"), new byte[] {1});
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void groupWithACustomAssignorIsNotUpgraded(Wire wire) {
    var s = new ConsumerScript(wire, 1);
    refusesUpgrade(wire, s, s.classicJoin(""), s.assignment(ByteBuffer.allocate(1), 0));
  }

  @WireCase(Api.CONSUMER_GROUP_HEARTBEAT)
  void groupWithAnUnreadableAssignmentIsNotUpgraded(Wire wire) {
    var s = new ConsumerScript(wire, 1);
    refusesUpgrade(wire, s, s.classicJoin(""), new byte[] {0, 0, 9});
  }

  private static void refusesUpgrade(
      Wire wire, ConsumerScript s, JoinGroupRequestData join, byte[] assignment) {
    String old = s.classicGroup(join, assignment);
    wire.call(s.join("new"));
    wire.call(s.classicBeat(old, 1));
  }
}
