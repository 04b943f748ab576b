package dev.embeddedbroker.internal.security.credentials;

import java.security.MessageDigest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One user's secret for one SCRAM mechanism. */
public final class ScramCredential {
  private final Scram scram;
  private final byte[] salt;
  private final int iterations;
  private final Supplier<byte[]> salting;
  private byte @Nullable [] saltedPassword;

  ScramCredential(Scram scram, byte[] salt, int iterations, Supplier<byte[]> salting) {
    this.scram = scram;
    this.salt = salt;
    this.iterations = iterations;
    this.salting = salting;
  }

  /** Salting is slow on purpose, so it waits for the first login. */
  static ScramCredential of(Scram scram, String password) {
    byte[] salt = Secrets.randomBytes();
    return new ScramCredential(
        scram,
        salt,
        Scram.MIN_ITERATIONS,
        () -> scram.saltedPassword(password, salt, Scram.MIN_ITERATIONS));
  }

  public byte[] salt() {
    return salt;
  }

  public int iterations() {
    return iterations;
  }

  public boolean accepts(byte[] proof, String transcript) {
    byte[] expected = scram.hmac(saltedPassword(), "Client Key");
    byte[] signature = scram.hmac(scram.hash(expected), transcript);
    for (int i = 0; i < expected.length; i++) {
      expected[i] ^= signature[i];
    }
    return MessageDigest.isEqual(expected, proof);
  }

  public byte[] serverSignature(String transcript) {
    return scram.hmac(scram.hmac(saltedPassword(), "Server Key"), transcript);
  }

  private byte[] saltedPassword() {
    if (saltedPassword == null) {
      saltedPassword = salting.get();
    }
    return saltedPassword;
  }
}
