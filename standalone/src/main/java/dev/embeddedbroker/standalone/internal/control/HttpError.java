package dev.embeddedbroker.standalone.internal.control;

/** A refusal with a status of its own. */
final class HttpError extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  HttpError(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }
}
