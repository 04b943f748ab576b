package dev.embeddedbroker.internal.security.credentials;

import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One delegation token. Its HMAC is a password, so it has no toString. Its times are real. */
public final class DelegationToken {
  private final String id = Ids.randomUuid().toString();
  private final byte[] hmac;
  private final PrincipalName owner;
  private final PrincipalName requester;
  private final List<PrincipalName> renewers;
  private final long issuedAt;
  private final long endsAt;
  private final Map<Scram, ScramCredential> credentials = new EnumMap<>(Scram.class);
  private long expiresAt;

  DelegationToken(
      String secretKey,
      PrincipalName owner,
      PrincipalName requester,
      List<PrincipalName> renewers,
      long issuedAt,
      long maxLifetime) {
    this.hmac = Secrets.hmac("HmacSHA512", Secrets.utf8(secretKey), Secrets.utf8(id));
    this.owner = owner;
    this.requester = requester;
    this.renewers = List.copyOf(renewers);
    this.issuedAt = issuedAt;
    this.endsAt = issuedAt + Math.min(maxLifetime, Long.MAX_VALUE - issuedAt);
  }

  public String id() {
    return id;
  }

  public byte[] hmac() {
    return hmac.clone();
  }

  public PrincipalName owner() {
    return owner;
  }

  public PrincipalName requester() {
    return requester;
  }

  public List<PrincipalName> renewers() {
    return renewers;
  }

  public long issuedAt() {
    return issuedAt;
  }

  public long expiresAt() {
    return expiresAt;
  }

  /** The time past which it cannot be renewed. */
  public long endsAt() {
    return endsAt;
  }

  public boolean concerns(PrincipalName principal) {
    return requester.equals(principal) || mayBeRenewedBy(principal);
  }

  boolean mayBeRenewedBy(PrincipalName principal) {
    return owner.equals(principal) || renewers.contains(principal);
  }

  void expireAfter(long now, long millis) {
    expiresAt = now + Math.min(millis, endsAt - now);
  }

  public ScramCredential credential(Scram scram) {
    return credentials.computeIfAbsent(
        scram, key -> ScramCredential.of(key, Base64.getEncoder().encodeToString(hmac)));
  }
}
