package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** How a request ends: with a response or without, and with the connection open or closed. */
public final class Outcome {
  public static final Outcome SILENCE = new Outcome(null, false);
  public static final Outcome HANG_UP = new Outcome(null, true);

  private final @Nullable ApiMessage response;
  private final boolean hangUp;
  private @Nullable Set<ErrorCode> errors;

  public Outcome(@Nullable ApiMessage response, boolean hangUp) {
    this.response = response;
    this.hangUp = hangUp;
  }

  public @Nullable ApiMessage response() {
    return response;
  }

  /** Whether to close the connection, after the response if there is one. */
  public boolean hangUp() {
    return hangUp;
  }

  /** The response is scanned once, so ask only when no fault can change it any more. */
  public Set<ErrorCode> errors() {
    if (response == null) {
      return Set.of();
    }
    if (errors == null) {
      errors = ErrorScanner.errorsIn(response);
    }
    return errors;
  }
}
