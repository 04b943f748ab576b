package dev.embeddedbroker.internal.security;

/** How a client's security settings did not fit. Kafka only hangs up, so a report has to say it. */
public enum Mismatch {
  FAILED_TLS_HANDSHAKE,
  UNEXPECTED_TLS,
  NO_LOGIN
}
