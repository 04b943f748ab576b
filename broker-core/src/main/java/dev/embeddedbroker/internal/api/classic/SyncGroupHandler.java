package dev.embeddedbroker.internal.api.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.classic.ClassicGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;

/** SyncGroup, which carries the leader's assignment to the members. */
public final class SyncGroupHandler
    implements Handler<SyncGroupRequestData, SyncGroupResponseData> {
  private final Domain domain;

  public SyncGroupHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public SyncGroupRequestData newRequest() {
    return new SyncGroupRequestData();
  }

  @Override
  public Reply<SyncGroupResponseData> handle(SyncGroupRequestData request, Caller caller) {
    if (caller.version() >= 5
        && (request.protocolType() == null || request.protocolName() == null)) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    MemberRequests.check(domain, request.groupId(), caller);
    Reply<SyncGroupResponseData> reply = Reply.parked();
    ClassicGroups.existing(domain.groups(), request.groupId())
        .sync(request, caller, reply::complete);
    return reply;
  }

  @Override
  public Subject subject(SyncGroupRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<SyncGroupResponseData> refuse(
      SyncGroupRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new SyncGroupResponseData().setErrorCode(refusal.code()));
  }
}
