package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.fetch.share.ShareFetch;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;

/** ShareFetch (KIP-932). Version 2 adds a strict record limit (KIP-1206) and renewal (KIP-1222). */
public final class ShareFetchHandler
    implements Handler<ShareFetchRequestData, ShareFetchResponseData> {
  private final Domain domain;

  public ShareFetchHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public ShareFetchRequestData newRequest() {
    return new ShareFetchRequestData();
  }

  @Override
  public Reply<ShareFetchResponseData> handle(ShareFetchRequestData request, Caller caller) {
    ShareRequests.requireMember(domain, caller, request.groupId(), request.memberId());
    boolean fetches =
        request.maxBytes() != 0
            || request.minBytes() != 0
            || request.maxRecords() != 0
            || request.maxWaitMs() != 0;
    if (request.isRenewAck() && fetches) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    Reply<ShareFetchResponseData> reply = Reply.parked();
    try {
      ShareFetch fetch =
          domain
              .shareFetches()
              .start(
                  request,
                  caller,
                  ShareRequests.may(domain, caller, Operation.READ),
                  reply::complete);
      if (!domain.configs().kafkaDefaults()) {
        reply.onQueued(next -> fetch.answerIfEmpty());
      }
      return reply.onAbandon(fetch::abandon).onHurry(fetch::answerNow);
    } catch (Refusal refusal) {
      if (refusal.error() != ErrorCode.SHARE_SESSION_LIMIT_REACHED) {
        throw refusal;
      }
      // The client would try again without a pause.
      domain
          .time()
          .scheduleInRealTime(reply, request.maxWaitMs(), () -> reply.complete(failed(refusal)));
      return reply.onAbandon(() -> domain.time().cancel(reply));
    }
  }

  @Override
  public Subject subject(ShareFetchRequestData request, Caller caller) {
    return ShareRequests.subject(
        domain, request.groupId(), domain.shareFetches().keysOf(request, caller));
  }

  @Override
  public Reply<ShareFetchResponseData> refuse(
      ShareFetchRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(failed(refusal));
  }

  private static ShareFetchResponseData failed(Refusal refusal) {
    return new ShareFetchResponseData().setErrorCode(refusal.code());
  }
}
