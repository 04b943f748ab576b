package dev.embeddedbroker.kit;

/** A test cannot be given what it asks for, because of a mistake in a declaration or a setting. */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SetupException(String message) {
    super(message);
  }

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
