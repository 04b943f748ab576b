package dev.embeddedbroker.internal.hooks;

/**
 * What a test's call into an instance throws if a crash cuts it off. A run that fails with it shows
 * nothing about the application.
 */
public final class CallCutOffException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public CallCutOffException(String message) {
    super(message);
  }
}
