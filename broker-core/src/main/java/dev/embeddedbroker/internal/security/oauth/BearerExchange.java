package dev.embeddedbroker.internal.security.oauth;

import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.security.sasl.Exchange;
import dev.embeddedbroker.internal.shared.text.Json;
import dev.embeddedbroker.internal.time.RealTime;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OAUTHBEARER (RFC 7628) with a JSON Web Token, whose signature counts if there is a key set. */
public final class BearerExchange implements Exchange {
  /**
   * The claim by which the tokens of {@code clientConfig()} get past checks that they cannot meet.
   */
  public static final String OWN_CLAIM = "embeddedBroker";

  private static final Pattern FIELD = Pattern.compile("[A-Za-z]+=[\\x21-\\x7E \\t\\r\\n]+");
  private static final String SEPARATOR = "\u0001";
  private static final Pattern HEADER = Pattern.compile("n,(?:a=([^,]+))?,");
  private static final Pattern AUTH = Pattern.compile("auth=(?i:bearer) +([-_.~+/a-zA-Z0-9]+=*)");
  private static final String INVALID_TOKEN = "{\"status\":\"invalid_token\"}";

  private final Settings broker;
  private final RealTime time;
  private boolean rejected;

  private final @Nullable KeySet keys;
  private final String ownSecret;

  public BearerExchange(Settings broker, @Nullable KeySet keys, String ownSecret, RealTime time) {
    this.keys = keys;
    this.ownSecret = ownSecret;
    this.broker = broker;
    this.time = time;
  }

  @Override
  public Step next(String message) {
    // A client acknowledges the rejection of its token, and only then does the login fail.
    if (rejected && message.equals(SEPARATOR)) {
      throw Exchange.failure(INVALID_TOKEN);
    }
    String[] fields = message.split(SEPARATOR, -1);
    Matcher header = HEADER.matcher(fields[0]);
    Matcher auth =
        Arrays.stream(fields).map(AUTH::matcher).filter(Matcher::matches).findFirst().orElse(null);
    if (!header.matches()
        || auth == null
        || !message.endsWith(SEPARATOR + SEPARATOR)
        || !Arrays.stream(fields, 1, fields.length - 2).allMatch(FIELD.asMatchPredicate())) {
      throw Exchange.failure(null);
    }
    String[] token = auth.group(1).split("\\.", -1);
    Map<?, ?> claims = partOf(token, 1);
    Proof proof =
        ownSecret.equals(claims.get(OWN_CLAIM))
            ? check(claims, "sub")
            : checkForeign(token, claims);
    rejected = proof == null;
    if (proof == null) {
      return new Step(INVALID_TOKEN, null);
    }
    if (header.group(1) != null && !header.group(1).equals(proof.user())) {
      throw Exchange.failure(
          "Authentication failed: Client requested an authorization id ("
              + header.group(1)
              + ") that is different from the token's principal name ("
              + proof.user()
              + ")");
    }
    return new Step("", proof);
  }

  // Kafka's validator of signed tokens also requires iat, and its unsecured one does not.
  private @Nullable Proof checkForeign(String[] token, Map<?, ?> claims) {
    return isForUs(claims)
            && (keys == null
                || (claims.get("iat") != null && keys.verifies(partOf(token, 0), token)))
        ? check(claims, broker.getString("sasl.oauthbearer.sub.claim.name"))
        : null;
  }

  private @Nullable Proof check(Map<?, ?> claims, String userClaim) {
    long now = time.wallMillis();
    long latestStart = now + 1000L * broker.getInt("sasl.oauthbearer.clock.skew.seconds");
    return claims.get(userClaim) instanceof String user
            && !user.isBlank()
            && claims.get("exp") instanceof Double expiry
            && expiry * 1000 > now
            && !(claims.get("iat") instanceof Double issued && issued * 1000 > latestStart)
            && !(claims.get("nbf") instanceof Double start && start * 1000 > latestStart)
        ? new Proof(user, Math.round(expiry * 1000), false)
        : null;
  }

  private boolean isForUs(Map<?, ?> claims) {
    String issuer = broker.find("sasl.oauthbearer.expected.issuer");
    List<String> expected = broker.getList("sasl.oauthbearer.expected.audience");
    List<?> audience =
        claims.get("aud") instanceof List<?> list
            ? list
            : Collections.singletonList(claims.get("aud"));
    return (issuer == null || issuer.trim().equals(claims.get("iss")))
        && (expected.isEmpty() || expected.stream().anyMatch(audience::contains));
  }

  private static Map<?, ?> partOf(String[] parts, int index) {
    try {
      return parts.length == 3
              && Json.parse(
                      new String(
                          Base64.getUrlDecoder().decode(parts[index]), StandardCharsets.UTF_8))
                  instanceof Map<?, ?> claims
          ? claims
          : Map.of();
    } catch (IllegalArgumentException malformed) {
      return Map.of();
    }
  }
}
