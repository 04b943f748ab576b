package dev.embeddedbroker;

import org.jspecify.annotations.Nullable;

/** A broker, or one of its handles, was used after the broker had closed. */
public final class BrokerClosedException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  /** Takes what made the broker close by itself, if anything did. */
  public BrokerClosedException(@Nullable Throwable cause) {
    super("The broker is closed", cause);
  }
}
