package dev.embeddedbroker.internal.protocol;

import dev.embeddedbroker.ErrorCode;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A client's mistake, on its way to become one of Kafka's error codes. It is never our bug. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode error;

  public Refusal(ErrorCode error) {
    this(error, null);
  }

  public Refusal(ErrorCode error, @Nullable String message) {
    super(message, null, false, false);
    this.error = error;
  }

  public ErrorCode error() {
    return error;
  }

  public short code() {
    return error.code();
  }

  /** The message, or else the stock text that Kafka sends with this code. */
  public String messageOrStock() {
    String message = getMessage();
    return message != null ? message : stockMessage(error);
  }

  /** Loads Kafka's error table, which is slow, so keep it off the path of a healthy client. */
  public static String stockMessage(ErrorCode error) {
    return Errors.forCode(error.code()).message();
  }
}
