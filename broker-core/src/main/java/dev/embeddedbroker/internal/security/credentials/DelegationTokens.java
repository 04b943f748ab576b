package dev.embeddedbroker.internal.security.credentials;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.RealTime;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Issues, renews and expires delegation tokens (KIP-48). */
public final class DelegationTokens {
  private final Map<String, DelegationToken> byId = new LinkedHashMap<>();
  private final Settings broker;
  private final RealTime time;
  private long lastSweep;

  public DelegationTokens(Settings broker, RealTime time) {
    this.broker = broker;
    this.time = time;
    lastSweep = time.wallMillis();
  }

  /** A lifetime that is not positive stands for the broker's longest. */
  public DelegationToken create(
      PrincipalName owner,
      PrincipalName requester,
      List<PrincipalName> renewers,
      long maxLifetime) {
    long now = time.wallMillis();
    DelegationToken token =
        new DelegationToken(
            secretKey(),
            owner,
            requester,
            renewers,
            now,
            atMost("delegation.token.max.lifetime.ms", maxLifetime));
    token.expireAfter(now, broker.getLong("delegation.token.expiry.time.ms"));
    live().put(token.id(), token);
    return token;
  }

  /** Returns the new time of expiry. */
  public long renew(byte[] hmac, PrincipalName renewer, long period) {
    DelegationToken token = withHmac(hmac);
    requireUnexpired(token);
    requireRenewer(token, renewer);
    token.expireAfter(time.wallMillis(), atMost("delegation.token.expiry.time.ms", period));
    return token.expiresAt();
  }

  /** Returns the new time of expiry. A negative period removes the token at once. */
  public long expire(byte[] hmac, PrincipalName renewer, long period) {
    DelegationToken token = withHmac(hmac);
    requireRenewer(token, renewer);
    if (period < 0) {
      byId.remove(token.id());
      return time.wallMillis();
    }
    requireUnexpired(token);
    token.expireAfter(time.wallMillis(), period);
    return token.expiresAt();
  }

  public List<DelegationToken> all() {
    secretKey();
    return List.copyOf(live().values());
  }

  public @Nullable DelegationToken withId(String id) {
    return live().get(id);
  }

  // As on Kafka, an expired token lingers until the next periodic check; but that needs no timer.
  private Map<String, DelegationToken> live() {
    long sinceSweep = time.wallMillis() - lastSweep;
    long interval = broker.getLong("delegation.token.expiry.check.interval.ms");
    if (sinceSweep >= interval) {
      lastSweep += sinceSweep - sinceSweep % interval;
      byId.values().removeIf(token -> token.expiresAt() < lastSweep);
    }
    return byId;
  }

  private DelegationToken withHmac(byte[] hmac) {
    return all().stream()
        .filter(token -> MessageDigest.isEqual(token.hmac(), hmac))
        .findFirst()
        .orElseThrow(() -> new Refusal(ErrorCode.DELEGATION_TOKEN_NOT_FOUND));
  }

  private String secretKey() {
    String key = broker.find("delegation.token.secret.key");
    if (key == null || key.isEmpty()) {
      throw new Refusal(ErrorCode.DELEGATION_TOKEN_AUTH_DISABLED);
    }
    return key;
  }

  private long atMost(String limit, long asked) {
    return asked > 0 ? Math.min(asked, broker.getLong(limit)) : broker.getLong(limit);
  }

  private void requireUnexpired(DelegationToken token) {
    if (token.expiresAt() < time.wallMillis()) {
      throw new Refusal(ErrorCode.DELEGATION_TOKEN_EXPIRED);
    }
  }

  private static void requireRenewer(DelegationToken token, PrincipalName principal) {
    if (!token.mayBeRenewedBy(principal)) {
      throw new Refusal(ErrorCode.DELEGATION_TOKEN_OWNER_MISMATCH);
    }
  }
}
