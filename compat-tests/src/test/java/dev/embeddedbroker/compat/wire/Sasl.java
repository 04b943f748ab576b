package dev.embeddedbroker.compat.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramMessages;

/** The client's side of SASL, message by message. */
final class Sasl {
  private Sasl() {}

  static SaslHandshakeRequestData handshake(String mechanism) {
    return new SaslHandshakeRequestData().setMechanism(mechanism);
  }

  static SaslAuthenticateRequestData authenticate(String message) {
    return new SaslAuthenticateRequestData().setAuthBytes(message.getBytes(UTF_8));
  }

  /** Logs in with a mechanism of one message, uncompared. */
  static void logIn(Link link, String mechanism, String message) {
    link.quietly(handshake(mechanism), 1);
    SaslAuthenticateResponseData response = link.quietly(authenticate(message), 2);
    assertThat(response.errorCode()).as("%s", response).isZero();
    assertThat(response.authBytes()).isEmpty();
  }

  static String plain(String user, String password) {
    return "\0" + user + "\0" + password;
  }

  static String bearer(String user, Duration lifetime) {
    return bearer(
        "{\"sub\":\"%s\",\"exp\":%d}"
            .formatted(user, Instant.now().plus(lifetime).getEpochSecond()));
  }

  static String bearer(String claims) {
    return "n,,\1auth=Bearer " + base64("{\"alg\":\"none\"}") + "." + base64(claims) + ".\1\1";
  }

  /** Runs SCRAM, uncompared, and returns the last response. It checks the server's signature. */
  static SaslAuthenticateResponseData scram(
      Link link, ScramMechanism mechanism, String user, String password, String extensions) {
    link.quietly(handshake(mechanism.mechanismName()), 1);
    String first = "n,,n=" + user + ",r=nonce" + extensions;
    SaslAuthenticateResponseData response = link.quietly(authenticate(first));
    if (response.errorCode() != 0) {
      return response;
    }
    try {
      ScramFormatter formatter = new ScramFormatter(mechanism);
      var sent = new ScramMessages.ClientFirstMessage(first.getBytes(UTF_8));
      var challenge = new ScramMessages.ServerFirstMessage(response.authBytes());
      var last = new ScramMessages.ClientFinalMessage("n,,".getBytes(UTF_8), challenge.nonce());
      byte[] salted = formatter.saltedPassword(password, challenge.salt(), challenge.iterations());
      last.proof(formatter.clientProof(salted, sent, challenge, last));
      response = link.quietly(new SaslAuthenticateRequestData().setAuthBytes(last.toBytes()));
      if (response.errorCode() == 0) {
        assertThat(new ScramMessages.ServerFinalMessage(response.authBytes()).serverSignature())
            .isEqualTo(
                formatter.serverSignature(formatter.serverKey(salted), sent, challenge, last));
      }
      return response;
    } catch (GeneralSecurityException | IOException e) {
      throw new AssertionError(e);
    }
  }

  static AlterUserScramCredentialsRequestData.ScramCredentialUpsertion credential(
      String user, ScramMechanism mechanism, String password) {
    byte[] salt = {1, 2, 3};
    try {
      return new AlterUserScramCredentialsRequestData.ScramCredentialUpsertion()
          .setName(user)
          .setMechanism(mechanism.type())
          .setIterations(4096)
          .setSalt(salt)
          .setSaltedPassword(new ScramFormatter(mechanism).saltedPassword(password, salt, 4096));
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static String base64(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }
}
