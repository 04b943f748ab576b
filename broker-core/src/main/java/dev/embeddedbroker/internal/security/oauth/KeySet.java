package dev.embeddedbroker.internal.security.oauth;

import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.shared.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPublicKeySpec;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An identity provider's public keys (RFC 7517), by which the signatures of tokens are checked. */
public final class KeySet {
  private static final String CONFIG = "sasl.oauthbearer.jwks.endpoint.url";
  private static final int TIMEOUT_MILLIS = 2000;
  private static final int MOST_BYTES = 1 << 20;
  private static final long REREAD_NANOS = 1_000_000_000;

  private final URL location;
  private List<Map<?, ?>> keys = List.of();
  private long readAt = System.nanoTime() - REREAD_NANOS;

  private KeySet(URL location) {
    this.location = location;
  }

  /** Null if none is configured. A file is read now; a server may start after the broker does. */
  public static @Nullable KeySet of(Settings settings) {
    String url = settings.find(CONFIG);
    if (url == null || url.isBlank()) {
      return null;
    }
    try {
      KeySet set = new KeySet(URI.create(url.strip()).toURL());
      if (!List.of("file", "http", "https").contains(set.location.getProtocol())) {
        throw new IOException("it must start with file:, http: or https:");
      }
      if (set.location.getProtocol().equals("file")) {
        set.read();
      }
      return set;
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Config " + CONFIG + " names no key set that can be read: " + e.getMessage(), e);
    }
  }

  /** Reads the keys again if none fits, since providers rotate them. */
  boolean verifies(Map<?, ?> header, String[] token) {
    if (anyKeyVerifies(header, token)) {
      return true;
    }
    try {
      return System.nanoTime() - readAt >= REREAD_NANOS && read() && anyKeyVerifies(header, token);
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }

  private boolean read() throws IOException {
    readAt = System.nanoTime();
    URLConnection connection = location.openConnection();
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try (InputStream in = connection.getInputStream()) {
      if (!(Json.parse(new String(in.readNBytes(MOST_BYTES), StandardCharsets.UTF_8))
              instanceof Map<?, ?> set
          && set.get("keys") instanceof List<?> listed)) {
        throw new IOException("it has no list of keys");
      }
      keys =
          listed.stream()
              .filter(Map.class::isInstance)
              .<Map<?, ?>>map(key -> (Map<?, ?>) key)
              .toList();
      return true;
    }
  }

  private boolean anyKeyVerifies(Map<?, ?> header, String[] token) {
    return keys.stream()
        .filter(key -> header.get("kid") == null || header.get("kid").equals(key.get("kid")))
        .anyMatch(key -> verifies(key, String.valueOf(header.get("alg")), token));
  }

  private static boolean verifies(Map<?, ?> key, String algorithm, String[] token) {
    if (!algorithm.matches("[REP]S(256|384|512)")) {
      return false;
    }
    String bits = algorithm.substring(2);
    try {
      Signature signature;
      if (algorithm.startsWith("E")) {
        AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
        curve.init(
            new ECGenParameterSpec(
                "secp" + String.valueOf(key.get("crv")).replace("P-", "") + "r1"));
        signature = Signature.getInstance("SHA" + bits + "withECDSAinP1363Format");
        signature.initVerify(
            KeyFactory.getInstance("EC")
                .generatePublic(
                    new ECPublicKeySpec(
                        new ECPoint(number(key, "x"), number(key, "y")),
                        curve.getParameterSpec(ECParameterSpec.class))));
      } else {
        signature =
            Signature.getInstance(
                algorithm.startsWith("P") ? "RSASSA-PSS" : "SHA" + bits + "withRSA");
        if (algorithm.startsWith("P")) {
          signature.setParameter(
              new PSSParameterSpec(
                  "SHA-" + bits,
                  "MGF1",
                  new MGF1ParameterSpec("SHA-" + bits),
                  Integer.parseInt(bits) / 8,
                  1));
        }
        signature.initVerify(
            KeyFactory.getInstance("RSA")
                .generatePublic(new RSAPublicKeySpec(number(key, "n"), number(key, "e"))));
      }
      signature.update((token[0] + "." + token[1]).getBytes(StandardCharsets.US_ASCII));
      return signature.verify(Base64.getUrlDecoder().decode(token[2]));
    } catch (GeneralSecurityException | IllegalArgumentException keyOfAnotherKind) {
      return false;
    }
  }

  private static BigInteger number(Map<?, ?> key, String name) {
    return new BigInteger(1, Base64.getUrlDecoder().decode(String.valueOf(key.get(name))));
  }
}
