package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.group.classic.ConsumerBytes;
import dev.embeddedbroker.internal.protocol.Encoding;
import java.util.List;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;

/**
 * A rival under the classic protocol. It leaves the assigning to the application's own assignor.
 */
final class ClassicRival extends RivalMember {
  private final String protocol;
  private Step next = Step.JOIN;
  private int generation = -1;

  private enum Step {
    JOIN,
    GIVE_UP_LEADERSHIP,
    SYNC,
    HEARTBEAT
  }

  ClassicRival(Domain domain, ApiTable apis, ClassicGroup group) {
    super(domain, apis, group);
    protocol = group.favouredProtocol();
  }

  @Override
  void step() {
    switch (next) {
      case JOIN -> join();
      case GIVE_UP_LEADERSHIP -> {
        sendLeave();
        memberId = "";
        join();
      }
      case SYNC ->
          send(
              new SyncGroupRequestData()
                  .setGroupId(groupId)
                  .setMemberId(memberId)
                  .setGenerationId(generation),
              3,
              SyncGroupResponseData.class,
              answer -> goOn(answer.errorCode(), Step.HEARTBEAT));
      case HEARTBEAT ->
          send(
              new HeartbeatRequestData()
                  .setGroupId(groupId)
                  .setMemberId(memberId)
                  .setGenerationId(generation),
              3,
              HeartbeatResponseData.class,
              answer -> goOn(answer.errorCode(), Step.HEARTBEAT));
    }
  }

  @Override
  void sendLeave() {
    send(
        new LeaveGroupRequestData()
            .setGroupId(groupId)
            .setMembers(List.of(new LeaveGroupRequestData.MemberIdentity().setMemberId(memberId))),
        3,
        LeaveGroupResponseData.class,
        answer -> {});
  }

  private void join() {
    JoinGroupRequestData request =
        new JoinGroupRequestData()
            .setGroupId(groupId)
            .setMemberId(memberId)
            .setProtocolType(ConsumerBytes.PROTOCOL_TYPE)
            .setSessionTimeoutMs(SESSION_MILLIS)
            .setRebalanceTimeoutMs(SESSION_MILLIS);
    request
        .protocols()
        .add(
            new JoinGroupRequestData.JoinGroupRequestProtocol()
                .setName(protocol)
                .setMetadata(
                    Encoding.prefixed(
                        (short) 0,
                        new ConsumerProtocolSubscription().setTopics(topics),
                        (short) 0)));
    send(request, 5, JoinGroupResponseData.class, this::joined);
  }

  private void joined(JoinGroupResponseData answer) {
    if (answer.errorCode() == 0 || answer.errorCode() == ErrorCode.MEMBER_ID_REQUIRED.code()) {
      memberId = answer.memberId();
    }
    generation = answer.generationId();
    goOn(answer.errorCode(), answer.members().size() > 1 ? Step.GIVE_UP_LEADERSHIP : Step.SYNC);
    if (answer.errorCode() == ErrorCode.MEMBER_ID_REQUIRED.code()) {
      join();
    }
  }

  private void goOn(short error, Step onSuccess) {
    next = error == 0 ? onSuccess : Step.JOIN;
    if (error == ErrorCode.UNKNOWN_MEMBER_ID.code()) {
      memberId = "";
    }
  }
}
