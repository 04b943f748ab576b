package dev.embeddedbroker.internal.api.share;

import static dev.embeddedbroker.internal.api.groups.HeartbeatRules.requireNotBlank;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;

/** ShareGroupHeartbeat (KIP-932). */
public final class ShareGroupHeartbeatHandler
    implements Handler<ShareGroupHeartbeatRequestData, ShareGroupHeartbeatResponseData> {
  private final Domain domain;

  public ShareGroupHeartbeatHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public ShareGroupHeartbeatRequestData newRequest() {
    return new ShareGroupHeartbeatRequestData();
  }

  @Override
  public Reply<ShareGroupHeartbeatResponseData> handle(
      ShareGroupHeartbeatRequestData request, Caller caller) {
    ShareRequests.requireMember(domain, caller, request.groupId(), request.memberId());
    List<String> topics = Objects.requireNonNullElse(request.subscribedTopicNames(), List.of());
    topics.forEach(
        topic -> domain.access().require(caller, Operation.DESCRIBE, Resource.TOPIC, topic));
    requireNotBlank(request.memberId(), "MemberId");
    requireNotBlank(request.groupId(), "GroupId");
    requireNotBlank(request.rackId(), "RackId");
    if (request.memberEpoch() == Epochs.JOIN && topics.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID_REQUEST, "SubscribedTopicNames must be set in first request.");
    }
    if (request.memberEpoch() < Epochs.LEAVE) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, "MemberEpoch is invalid.");
    }
    domain.groups().requireCoordinator(request.groupId(), caller);
    return Reply.now(ShareRequests.groups(domain).heartbeat(request, caller));
  }

  @Override
  public Subject subject(ShareGroupHeartbeatRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<ShareGroupHeartbeatResponseData> refuse(
      ShareGroupHeartbeatRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new ShareGroupHeartbeatResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }
}
