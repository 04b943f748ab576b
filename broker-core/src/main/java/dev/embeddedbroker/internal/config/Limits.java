package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.logging.Warnings;
import dev.embeddedbroker.internal.protocol.Refusal;

/** The limits of one broker, and what it says when one is reached. */
public final class Limits {
  private final Settings broker;
  private final Warnings warnings = new Warnings();

  Limits(Settings broker) {
    this.broker = broker;
  }

  public long of(Limit limit) {
    return limit.in(broker);
  }

  /** Logs the first breach of each limit, because many responses have no field for a message. */
  public String reached(Limit limit, String refused) {
    String message = limit.explain(refused, broker);
    warnings.once(limit.configName(), message);
    return message;
  }

  /** No client retries on this code. */
  public Refusal refusal(Limit limit, String refused) {
    return new Refusal(ErrorCode.POLICY_VIOLATION, reached(limit, refused));
  }
}
