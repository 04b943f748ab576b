package dev.embeddedbroker.internal.security.tls;

import dev.embeddedbroker.internal.config.Settings;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** The key store and trust store that a listener's configs name, read by Kafka's own code. */
final class Stores {
  final @Nullable KeyStore keys;
  final @Nullable KeyStore trusted;
  final char[] keyPassword;

  Stores(String listener, Settings settings) {
    Map<String, @Nullable Object> config = new HashMap<>();
    config.put("ssl.protocol", "TLS");
    config.put("ssl.cipher.suites", List.of());
    config.put("ssl.enabled.protocols", List.of());
    for (String name :
        List.of("keystore.type", "keystore.location", "truststore.type", "truststore.location")) {
      config.put("ssl." + name, settings.find("ssl." + name));
    }
    for (String name :
        List.of(
            "key.password",
            "keystore.password",
            "keystore.key",
            "keystore.certificate.chain",
            "truststore.password",
            "truststore.certificates")) {
      String secret = settings.find("ssl." + name);
      config.put("ssl." + name, secret == null ? null : new Password(secret));
    }
    DefaultSslEngineFactory factory = new DefaultSslEngineFactory();
    try {
      factory.configure(config);
    } catch (KafkaException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IllegalArgumentException(
          "The ssl.keystore or ssl.truststore of listener "
              + listener
              + " cannot be used: "
              + e.getMessage()
              + (cause == e ? "" : ": " + cause),
          e);
    }
    keys = factory.keystore();
    trusted = factory.truststore();
    String password = settings.find("ssl.key.password");
    keyPassword =
        Objects.toString(password != null ? password : settings.find("ssl.keystore.password"), "")
            .toCharArray();
  }

  static boolean areNamedIn(Settings settings) {
    return Stream.of(
            "keystore.location", "keystore.key", "truststore.location", "truststore.certificates")
        .anyMatch(name -> settings.find("ssl." + name) != null);
  }
}
