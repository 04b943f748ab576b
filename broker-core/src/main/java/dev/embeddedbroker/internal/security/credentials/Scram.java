package dev.embeddedbroker.internal.security.credentials;

import dev.embeddedbroker.SaslMechanism;
import java.security.GeneralSecurityException;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** The SCRAM mechanisms, with their wire codes and arithmetic (RFC 5802). */
public enum Scram {
  SHA_256(1, 256, SaslMechanism.SCRAM_SHA_256),
  SHA_512(2, 512, SaslMechanism.SCRAM_SHA_512);

  static final int MIN_ITERATIONS = 4096;
  static final int MAX_ITERATIONS = 16_384;

  private final byte code;
  private final int bits;
  private final SaslMechanism mechanism;

  Scram(int code, int bits, SaslMechanism mechanism) {
    this.code = (byte) code;
    this.bits = bits;
    this.mechanism = mechanism;
  }

  public byte code() {
    return code;
  }

  SaslMechanism mechanism() {
    return mechanism;
  }

  byte[] hmac(byte[] key, String message) {
    return Secrets.hmac("HmacSHA" + bits, key, Secrets.utf8(message));
  }

  byte[] hash(byte[] message) {
    return Secrets.digest("SHA-" + bits, message);
  }

  byte[] saltedPassword(String password, byte[] salt, int iterations) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA" + bits)
          .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, bits))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
