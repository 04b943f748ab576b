package dev.embeddedbroker.internal.security.quota;

import java.util.Arrays;

/** What a quota limits, under its key in the quota APIs. */
public enum QuotaKind {
  PRODUCED_BYTES("producer_byte_rate"),
  FETCHED_BYTES("consumer_byte_rate"),
  REQUEST_TIME("request_percentage"),
  MUTATIONS("controller_mutation_rate"),
  CONNECTIONS("connection_creation_rate");

  private final String key;

  QuotaKind(String key) {
    this.key = key;
  }

  public String key() {
    return key;
  }

  /** The kind under the key, if the entity can have it at this value; or else a Refusal. */
  static QuotaKind checked(String key, double value, QuotaEntity entity) {
    QuotaKind kind =
        Arrays.stream(values())
            .filter(each -> each.key.equals(key) && (each == CONNECTIONS) == entity.isAddress())
            .findFirst()
            .orElseThrow(() -> QuotaEntity.invalid("Invalid configuration key " + key));
    if (!Double.isFinite(value)) {
      throw QuotaEntity.invalid("Quota " + key + " must be a finite number");
    }
    if (value <= 0) {
      throw QuotaEntity.invalid("Quota " + key + " must be greater than 0");
    }
    if (kind == REQUEST_TIME || kind == MUTATIONS) {
      return kind;
    }
    if (value > (kind == CONNECTIONS ? (double) Integer.MAX_VALUE : (double) Long.MAX_VALUE)) {
      throw QuotaEntity.invalid(
          "Proposed value for "
              + key
              + " is too large for "
              + (kind == CONNECTIONS ? "an INT." : "a LONG."));
    }
    if (value % 1 > 1e-6) {
      throw QuotaEntity.invalid(key + " cannot be a fractional value.");
    }
    return kind;
  }
}
