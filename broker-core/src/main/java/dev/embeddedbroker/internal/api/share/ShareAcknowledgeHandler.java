package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.fetch.share.Acknowledgements;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;

/** ShareAcknowledge (KIP-932). Version 2 can renew locks (KIP-1222). */
public final class ShareAcknowledgeHandler
    implements Handler<ShareAcknowledgeRequestData, ShareAcknowledgeResponseData> {
  private final Domain domain;

  public ShareAcknowledgeHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public ShareAcknowledgeRequestData newRequest() {
    return new ShareAcknowledgeRequestData();
  }

  @Override
  public Reply<ShareAcknowledgeResponseData> handle(
      ShareAcknowledgeRequestData request, Caller caller) {
    ShareRequests.requireMember(domain, caller, request.groupId(), request.memberId());
    return Reply.now(
        domain
            .shareFetches()
            .acknowledge(request, caller, ShareRequests.may(domain, caller, Operation.READ)));
  }

  @Override
  public Subject subject(ShareAcknowledgeRequestData request, Caller caller) {
    return ShareRequests.subject(
        domain, request.groupId(), Acknowledgements.of(request).byPartition().keySet());
  }

  @Override
  public Reply<ShareAcknowledgeResponseData> refuse(
      ShareAcknowledgeRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new ShareAcknowledgeResponseData().setErrorCode(refusal.code()));
  }
}
