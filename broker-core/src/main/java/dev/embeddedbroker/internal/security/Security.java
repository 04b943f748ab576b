package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Authorizer;
import dev.embeddedbroker.internal.security.credentials.DelegationTokens;
import dev.embeddedbroker.internal.security.credentials.ScramUsers;
import dev.embeddedbroker.internal.security.quota.Quotas;
import dev.embeddedbroker.internal.security.sasl.Login;
import dev.embeddedbroker.internal.security.tls.Tls;
import dev.embeddedbroker.internal.time.RealTime;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A broker's security state. Each part loads on first use, so an unsecured broker loads none. */
public final class Security {
  private final @Nullable SecuritySpec spec;
  private final Settings broker;
  private final RealTime time;
  private final @Nullable Authorizer authorizer;
  private final Map<Peer, Login> logins = new HashMap<>();
  private final Set<Mismatch> mismatches = new LinkedHashSet<>();
  private @Nullable ScramUsers scramUsers;
  private @Nullable DelegationTokens tokens;
  private @Nullable Quotas quotas;

  public Security(@Nullable SecuritySpec spec, Settings broker, RealTime time) {
    this.spec = spec;
    this.broker = broker;
    this.time = time;
    authorizer = spec == null ? null : spec.newAuthorizer();
  }

  public Access access() {
    return authorizer == null ? Access.UNRESTRICTED : authorizer;
  }

  /** Null if ACLs are not enforced. */
  public @Nullable Authorizer authorizer() {
    return authorizer;
  }

  public boolean requiresLogin() {
    return spec != null && !spec.mechanisms().isEmpty();
  }

  public @Nullable Tls tls(Peer peer) {
    return spec == null ? null : spec.of(peer.entrance().listener()).tls();
  }

  /** How far a connection has come with SASL, or null if its listener does not use it. */
  public @Nullable Login login(Peer peer) {
    ListenerSecurity listener = spec == null ? null : spec.of(peer.entrance().listener());
    if (listener == null || !listener.hasSasl()) {
      return null;
    }
    Login login = logins.get(peer);
    if (login == null) {
      login = new Exchanges(this, listener, broker, time).loginOf(peer);
      logins.put(peer, login);
      peer.whenClosed(() -> logins.remove(peer));
    }
    return login;
  }

  public void note(Mismatch mismatch) {
    mismatches.add(mismatch);
  }

  /** The ways in which clients' settings have not fitted since {@link #forgetMismatches}. */
  public List<Mismatch> mismatches() {
    return List.copyOf(mismatches);
  }

  public void forgetMismatches() {
    mismatches.clear();
  }

  /** Tokens are for clients that have proved who they are, and not with a token. */
  public void requireTokenAccess(Peer peer) {
    Login login = login(peer);
    if (login == null ? peer.principal().equals(Peer.ANONYMOUS) : login.isByDelegationToken()) {
      throw new Refusal(ErrorCode.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED);
    }
  }

  public ScramUsers scramUsers() {
    if (scramUsers == null) {
      scramUsers =
          spec == null
              ? new ScramUsers(List.of(), Map.of())
              : new ScramUsers(spec.mechanisms(), spec.passwords());
    }
    return scramUsers;
  }

  public DelegationTokens tokens() {
    if (tokens == null) {
      tokens = new DelegationTokens(broker, time);
    }
    return tokens;
  }

  public Quotas quotas() {
    if (quotas == null) {
      quotas = new Quotas(broker, time);
    }
    return quotas;
  }

  public boolean hasQuotas() {
    return quotas != null && !quotas.isEmpty();
  }

  /** See {@link Quotas#chargeMutations}. */
  public void chargeMutations(Caller caller, int partitions, boolean refusable) {
    if (quotas != null) {
      quotas.chargeMutations(caller, partitions, refusable);
    }
  }
}
