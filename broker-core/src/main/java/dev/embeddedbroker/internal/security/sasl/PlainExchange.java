package dev.embeddedbroker.internal.security.sasl;

import dev.embeddedbroker.internal.security.credentials.Secrets;
import java.security.MessageDigest;
import java.util.Map;

/** SASL PLAIN (RFC 4616). */
public final class PlainExchange implements Exchange {
  private final Map<String, String> passwords;

  public PlainExchange(Map<String, String> passwords) {
    this.passwords = passwords;
  }

  @Override
  public Step next(String message) {
    String[] parts = message.split("\0", 4);
    if (parts.length != 3) {
      throw Exchange.failure("Invalid SASL/PLAIN response: expected 3 tokens, got " + parts.length);
    }
    String user = parts[1];
    if (user.isEmpty()) {
      throw Exchange.failure("Authentication failed: username not specified");
    }
    if (parts[2].isEmpty()) {
      throw Exchange.failure("Authentication failed: password not specified");
    }
    String password = passwords.get(user);
    if (password == null
        || !MessageDigest.isEqual(Secrets.utf8(password), Secrets.utf8(parts[2]))) {
      throw Exchange.failure("Authentication failed: Invalid username or password");
    }
    if (!parts[0].isEmpty() && !parts[0].equals(user)) {
      throw Exchange.failure(WRONG_AUTHORIZATION_ID);
    }
    return new Step("", new Proof(user, null, false));
  }
}
