package dev.embeddedbroker.internal.config;

import org.jspecify.annotations.Nullable;

/** The kinds of resource that have configs, with their wire codes. */
public enum ConfigScope {
  TOPIC(2),
  BROKER(4),
  BROKER_LOGGER(8),
  CLIENT_METRICS(16),
  GROUP(32);

  private final byte code;

  ConfigScope(int code) {
    this.code = (byte) code;
  }

  public static @Nullable ConfigScope of(byte code) {
    for (ConfigScope scope : values()) {
      if (scope.code == code) {
        return scope;
      }
    }
    return null;
  }

  public byte code() {
    return code;
  }
}
