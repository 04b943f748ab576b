package dev.embeddedbroker.internal.config;

/** Where a value comes from, with its wire code. */
public enum ConfigSource {
  TOPIC(1),
  NODE(2),
  CLUSTER(3),
  START(4),
  DEFAULT(5),
  LOGGER(6),
  CLIENT_METRICS(7),
  GROUP(8);

  private final byte code;

  ConfigSource(int code) {
    this.code = (byte) code;
  }

  public byte code() {
    return code;
  }
}
