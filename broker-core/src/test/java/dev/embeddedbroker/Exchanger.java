package dev.embeddedbroker;

import org.apache.kafka.common.protocol.ApiMessage;

/** Sends a request and waits for its response. */
public interface Exchanger {
  byte[] exchange(byte[] frame);

  default <R extends ApiMessage> R call(ApiMessage request, int version) {
    return Frames.response(exchange(Frames.request(request, version)), request.apiKey(), version);
  }
}
