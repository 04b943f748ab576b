package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * Translates one Kafka API to and from the domain. It may throw a Refusal, which becomes {@link
 * #refuse}; any other exception is our bug.
 */
public interface Handler<Q extends ApiMessage, R extends ApiMessage> {
  Q newRequest();

  Reply<R> handle(Q request, Caller caller);

  /** What the request is about. It changes nothing. */
  default Subject subject(Q request, Caller caller) {
    return Subject.NONE;
  }

  /** The reply that fails all of the request with one error. It changes nothing. */
  Reply<R> refuse(Q request, Caller caller, Refusal refusal);
}
