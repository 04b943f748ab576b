package dev.embeddedbroker.internal.api.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.classic.ClassicGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;

/** LeaveGroup, for several members at once from version 3 (KIP-345). */
public final class LeaveGroupHandler
    implements Handler<LeaveGroupRequestData, LeaveGroupResponseData> {
  private final Domain domain;

  public LeaveGroupHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public LeaveGroupRequestData newRequest() {
    return new LeaveGroupRequestData();
  }

  @Override
  public Reply<LeaveGroupResponseData> handle(LeaveGroupRequestData request, Caller caller) {
    MemberRequests.check(domain, request.groupId(), caller);
    return reply(
        request,
        caller,
        ClassicGroups.existing(domain.groups(), request.groupId()).leave(leavers(request, caller)));
  }

  @Override
  public Subject subject(LeaveGroupRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<LeaveGroupResponseData> refuse(
      LeaveGroupRequestData request, Caller caller, Refusal refusal) {
    return refusal.error() == ErrorCode.UNKNOWN_MEMBER_ID
        ? reply(
            request, caller, Collections.nCopies(leavers(request, caller).size(), refusal.error()))
        : Reply.now(new LeaveGroupResponseData().setErrorCode(refusal.code()));
  }

  private static List<LeaveGroupRequestData.MemberIdentity> leavers(
      LeaveGroupRequestData request, Caller caller) {
    return caller.version() >= 3
        ? request.members()
        : List.of(new LeaveGroupRequestData.MemberIdentity().setMemberId(request.memberId()));
  }

  private static Reply<LeaveGroupResponseData> reply(
      LeaveGroupRequestData request, Caller caller, List<ErrorCode> outcomes) {
    LeaveGroupResponseData response = new LeaveGroupResponseData();
    if (caller.version() < 3) {
      return Reply.now(response.setErrorCode(outcomes.get(0).code()));
    }
    for (int i = 0; i < outcomes.size(); i++) {
      LeaveGroupRequestData.MemberIdentity leaver = request.members().get(i);
      response
          .members()
          .add(
              new LeaveGroupResponseData.MemberResponse()
                  .setMemberId(leaver.memberId())
                  .setGroupInstanceId(leaver.groupInstanceId())
                  .setErrorCode(outcomes.get(i).code()));
    }
    return Reply.now(response);
  }
}
