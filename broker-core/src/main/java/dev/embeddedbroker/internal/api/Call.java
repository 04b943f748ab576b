package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.journal.RequestValue;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Encoding;
import dev.embeddedbroker.internal.protocol.LongMessages;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** One decoded request, with the handler that serves it. */
public final class Call<Q extends ApiMessage, R extends ApiMessage> {
  private final ApiTable.Row row;
  private final Handler<Q, R> handler;
  private final Q request;
  private final Caller caller;
  private final int correlationId;
  private final int size;
  private @Nullable Subject subject;

  Call(
      ApiTable.Row row,
      Handler<Q, R> handler,
      Q request,
      Caller caller,
      int correlationId,
      int size) {
    this.row = row;
    this.handler = handler;
    this.request = request;
    this.caller = caller;
    this.correlationId = correlationId;
    this.size = size;
  }

  public Api api() {
    return row.api();
  }

  public Q request() {
    return request;
  }

  public Caller caller() {
    return caller;
  }

  /** The length of the request's frame. */
  public int size() {
    return size;
  }

  public Subject subject() {
    if (subject == null) {
      subject = handler.subject(request, caller);
    }
    return subject;
  }

  /** What the journal keeps of it. */
  public RequestValue.Arrival arrival(long now) {
    Subject about = subject();
    return new RequestValue.Arrival(
        api(),
        caller.version(),
        caller.clientId(),
        caller.nodeId(),
        now,
        about.topics(),
        about.partitions(),
        about.groups(),
        about.transactionalIds());
  }

  public Reply<R> handle() {
    try {
      return handler.handle(request, caller);
    } catch (Refusal refusal) {
      return refuse(refusal);
    }
  }

  public Reply<R> refuse(Refusal refusal) {
    return handler.refuse(request, caller, refusal);
  }

  /** The frame that carries a response to this request, in pieces. */
  public List<ByteBuffer> frame(ApiMessage response) {
    try {
      return encode(response);
    } catch (RuntimeException tooLongOrOurBug) {
      LongMessages.clipAllIn(response);
      return encode(response);
    }
  }

  private List<ByteBuffer> encode(ApiMessage response) {
    short version = caller.version();
    // A client reads this response before it knows our versions, so its header never changes, and
    // a version that we do not know is answered in version 0 (KIP-511).
    if (row.api() == Api.API_VERSIONS) {
      return Encoding.responseFrame(
          correlationId, false, response, row.versions().includes(version) ? version : 0);
    }
    return Encoding.responseFrame(
        correlationId, row.versions().isFlexible(version), response, version);
  }
}
