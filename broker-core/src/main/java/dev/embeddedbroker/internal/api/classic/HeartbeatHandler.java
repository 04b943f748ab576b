package dev.embeddedbroker.internal.api.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.classic.ClassicGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;

/** Heartbeat, which keeps a session alive and is how a member learns of a rebalance. */
public final class HeartbeatHandler
    implements Handler<HeartbeatRequestData, HeartbeatResponseData> {
  private final Domain domain;

  public HeartbeatHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public HeartbeatRequestData newRequest() {
    return new HeartbeatRequestData();
  }

  @Override
  public Reply<HeartbeatResponseData> handle(HeartbeatRequestData request, Caller caller) {
    MemberRequests.check(domain, request.groupId(), caller);
    ErrorCode outcome =
        ClassicGroups.existing(domain.groups(), request.groupId()).heartbeat(request, caller);
    return Reply.now(new HeartbeatResponseData().setErrorCode(outcome.code()));
  }

  @Override
  public Subject subject(HeartbeatRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<HeartbeatResponseData> refuse(
      HeartbeatRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new HeartbeatResponseData().setErrorCode(refusal.code()));
  }
}
