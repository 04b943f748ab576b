package dev.embeddedbroker.internal.security.sasl;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** The broker's side of one run of a SASL mechanism. */
public interface Exchange {
  String WRONG_AUTHORIZATION_ID =
      "Authentication failed: Client requested an authorization id that is different from username";

  /** Answers the client's next message, or throws a {@link #failure}. */
  Step next(String message);

  /** With no message, the client is told only that its credentials are not valid. */
  static Refusal failure(@Nullable String message) {
    return new Refusal(ErrorCode.SASL_AUTHENTICATION_FAILED, message);
  }

  /** What to send back, and who the client is if that was the last message. */
  record Step(String answer, @Nullable Proof proof) {}

  /**
   * Who a client has proved to be.
   *
   * @param expiresAt when its credential ends, in real time; null for never
   */
  record Proof(String user, @Nullable Long expiresAt, boolean byDelegationToken) {}
}
