package dev.embeddedbroker.internal.api.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.classic.ClassicGroups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;

/** JoinGroup, with static members (KIP-345) and ids that are handed out first (KIP-394). */
public final class JoinGroupHandler
    implements Handler<JoinGroupRequestData, JoinGroupResponseData> {
  private final Domain domain;

  public JoinGroupHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public JoinGroupRequestData newRequest() {
    return new JoinGroupRequestData();
  }

  @Override
  public Reply<JoinGroupResponseData> handle(JoinGroupRequestData request, Caller caller) {
    MemberRequests.checkAccess(domain, request.groupId(), caller);
    Settings broker = domain.configs().broker();
    if (request.sessionTimeoutMs() < broker.getInt("group.min.session.timeout.ms")
        || request.sessionTimeoutMs() > broker.getInt("group.max.session.timeout.ms")) {
      throw new Refusal(ErrorCode.INVALID_SESSION_TIMEOUT);
    }
    domain.groups().requireCoordinator(request.groupId(), caller);
    if (caller.version() == 0) {
      request.setRebalanceTimeoutMs(request.sessionTimeoutMs());
    }
    Reply<JoinGroupResponseData> reply = Reply.parked();
    ClassicGroups.forJoin(domain.groups(), request.groupId(), request.memberId())
        .join(request, caller, response -> reply.complete(inVersion(response, caller)));
    return reply;
  }

  @Override
  public Subject subject(JoinGroupRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<JoinGroupResponseData> refuse(
      JoinGroupRequestData request, Caller caller, Refusal refusal) {
    boolean echoesId =
        refusal.error() != ErrorCode.GROUP_AUTHORIZATION_FAILED
            && refusal.error() != ErrorCode.NOT_COORDINATOR
            && refusal.error() != ErrorCode.UNKNOWN_SERVER_ERROR;
    return Reply.now(
        inVersion(
            new JoinGroupResponseData()
                .setErrorCode(refusal.code())
                .setMemberId(echoesId ? request.memberId() : ""),
            caller));
  }

  // "No protocol" is null from version 7, and empty before.
  private static JoinGroupResponseData inVersion(JoinGroupResponseData response, Caller caller) {
    boolean none = response.protocolName() == null || response.protocolName().isEmpty();
    return none ? response.setProtocolName(caller.version() >= 7 ? null : "") : response;
  }
}
