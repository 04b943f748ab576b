package dev.embeddedbroker.internal.api;

import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * How a request ends: with a response or without, and with the connection open or closed.
 *
 * @param hangUp whether to close the connection, after the response if there is one
 */
public record Outcome(@Nullable ApiMessage response, boolean hangUp) {
  public static final Outcome SILENCE = new Outcome(null, false);
  public static final Outcome HANG_UP = new Outcome(null, true);
}
