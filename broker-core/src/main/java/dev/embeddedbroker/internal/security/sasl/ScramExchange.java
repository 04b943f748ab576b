package dev.embeddedbroker.internal.security.sasl;

import dev.embeddedbroker.internal.security.credentials.DelegationToken;
import dev.embeddedbroker.internal.security.credentials.DelegationTokens;
import dev.embeddedbroker.internal.security.credentials.Scram;
import dev.embeddedbroker.internal.security.credentials.ScramCredential;
import dev.embeddedbroker.internal.security.credentials.ScramUsers;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SCRAM without channel binding (RFC 5802), for a password or a delegation token (KIP-48). */
public final class ScramExchange implements Exchange {
  // Kafka takes only ASCII in a name, though the RFC allows more.
  private static final String NAME = "(?:[\\x01-\\x7F&&[^=,]]|=2C|=3D)++";
  private static final Pattern FIRST =
      Pattern.compile(
          "n,(?:a=(?<as>"
              + NAME
              + "))?,(?<bare>(?:m=[^,]+,)?n=(?<user>"
              + NAME
              + "),r=(?<nonce>[!-+\\--~]+)(?<extensions>(?:,[A-Za-z]+=[\\x01-\\x7F&&[^,]]+)*+))");
  private static final Pattern LAST =
      Pattern.compile("(?<bare>c=[^,]*,r=(?<nonce>[^,]+)(?:,.*)?),p=(?<proof>[^,]+)");

  private final Scram scram;
  private final ScramUsers users;
  private final DelegationTokens tokens;
  private @Nullable Challenge challenge;

  public ScramExchange(Scram scram, ScramUsers users, DelegationTokens tokens) {
    this.scram = scram;
    this.users = users;
    this.tokens = tokens;
  }

  @Override
  public Step next(String message) {
    return challenge == null
        ? challenge(match(FIRST, message))
        : verify(challenge, match(LAST, message));
  }

  private Step challenge(Matcher first) {
    String user = unescape(first.group("user"));
    ScramCredential credential;
    Proof claim;
    if (Arrays.stream(Objects.toString(first.group("extensions"), "").split(",", -1))
        .anyMatch("tokenauth=true"::equalsIgnoreCase)) {
      DelegationToken token = tokens.withId(user);
      if (token == null) {
        throw Exchange.failure(null);
      }
      credential = token.credential(scram);
      claim = new Proof(token.owner().name(), token.expiresAt(), true);
    } else {
      credential = users.find(user, scram);
      claim = new Proof(user, null, false);
    }
    if (credential == null) {
      throw Exchange.failure(null);
    }
    if (first.group("as") != null && !unescape(first.group("as")).equals(user)) {
      throw Exchange.failure(WRONG_AUTHORIZATION_ID);
    }
    String nonce = first.group("nonce") + Secrets.randomText();
    String answer =
        "r="
            + nonce
            + ",s="
            + Base64.getEncoder().encodeToString(credential.salt())
            + ",i="
            + credential.iterations();
    challenge = new Challenge(credential, claim, nonce, first.group("bare") + "," + answer);
    return new Step(answer, null);
  }

  private static Step verify(Challenge sent, Matcher last) {
    String transcript = sent.transcript + "," + last.group("bare");
    if (!last.group("nonce").equals(sent.nonce)
        || !sent.credential.accepts(decode(last.group("proof")), transcript)) {
      throw Exchange.failure(null);
    }
    return new Step(
        "v=" + Base64.getEncoder().encodeToString(sent.credential.serverSignature(transcript)),
        sent.claim);
  }

  private static Matcher match(Pattern pattern, String message) {
    Matcher matcher = pattern.matcher(message);
    if (!matcher.matches()) {
      throw Exchange.failure(null);
    }
    return matcher;
  }

  private static byte[] decode(String base64) {
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException malformed) {
      throw Exchange.failure(null);
    }
  }

  private static String unescape(String name) {
    return name.replace("=2C", ",").replace("=3D", "=");
  }

  private record Challenge(
      ScramCredential credential, Proof claim, String nonce, String transcript) {}
}
