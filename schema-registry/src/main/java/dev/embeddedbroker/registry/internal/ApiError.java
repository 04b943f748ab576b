package dev.embeddedbroker.registry.internal;

import org.jspecify.annotations.Nullable;

/** An error of the REST API. The first three digits of its code are the HTTP status. */
final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int code;

  ApiError(int code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  int status() {
    return code > 999 ? code / 100 : code;
  }

  static ApiError noSubject(String subject) {
    return new ApiError(40401, "Subject '" + subject + "' not found.");
  }

  static ApiError noVersion(int number) {
    return new ApiError(40402, "Version " + number + " not found.");
  }

  static ApiError noSchema() {
    return new ApiError(40403, "Schema not found");
  }

  static ApiError invalidSchema(@Nullable String why) {
    return new ApiError(42201, "Invalid schema: " + why);
  }

  static ApiError notPermitted(String why) {
    return new ApiError(42205, why);
  }
}
