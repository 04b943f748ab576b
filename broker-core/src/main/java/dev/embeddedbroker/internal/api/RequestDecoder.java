package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.config.Limits;
import dev.embeddedbroker.internal.protocol.BoundedInput;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Turns frames into calls. */
public final class RequestDecoder {
  private final ApiTable table;
  private final Limits limits;

  public RequestDecoder(ApiTable table, Limits limits) {
    this.limits = limits;
    this.table = table;
  }

  /** Returns null for a frame that Kafka answers by closing the connection. */
  public @Nullable Call<?, ?> decode(byte[] frame, Peer peer) {
    ByteBuffer buffer = ByteBuffer.wrap(frame);
    ApiTable.Row row = frame.length < 2 * Short.BYTES ? null : table.find(buffer.getShort(0));
    if (row == null
        || !(row.versions().includes(buffer.getShort(2)) || row.api() == Api.API_VERSIONS)) {
      return null;
    }
    return read(row, row.handler(), buffer, peer);
  }

  private <Q extends ApiMessage, R extends ApiMessage> @Nullable Call<Q, R> read(
      ApiTable.Row row, Handler<Q, R> handler, ByteBuffer buffer, Peer peer) {
    short version = buffer.getShort(2);
    BoundedInput input = new BoundedInput(buffer, limits.of(Limit.REQUEST_FIELDS));
    Q request = handler.newRequest();
    RequestHeaderData header;
    try {
      header = new RequestHeaderData(input, (short) (row.versions().isFlexible(version) ? 2 : 1));
      if (row.versions().includes(version)) {
        request.read(input, version);
      }
    } catch (RuntimeException malformed) {
      // Kafka's codec reports bad input with exceptions of many types, plain ones among them.
      if (input.isOverLimit()) {
        limits.reached(
            Limit.REQUEST_FIELDS,
            "Closed a connection for the size of its " + row.api() + " request");
      }
      return null;
    }
    Caller caller = new Caller(peer, Objects.requireNonNullElse(header.clientId(), ""), version);
    return new Call<>(row, handler, request, caller, header.correlationId(), buffer.capacity());
  }
}
