package dev.embeddedbroker.internal.config;

/** Kafka's config types, in the order of their wire codes. */
public enum ConfigType {
  UNKNOWN(0),
  BOOLEAN(1),
  STRING(2),
  INT(3),
  SHORT(4),
  LONG(5),
  DOUBLE(6),
  LIST(7),
  CLASS(8),
  PASSWORD(9);

  private final byte code;

  ConfigType(int code) {
    this.code = (byte) code;
  }

  public byte code() {
    return code;
  }

  /** A config that Kafka does not know might be a plug-in's secret. */
  public boolean isSensitive() {
    return this == PASSWORD || this == UNKNOWN;
  }
}
