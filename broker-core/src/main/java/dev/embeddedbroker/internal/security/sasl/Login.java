package dev.embeddedbroker.internal.security.sasl;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import dev.embeddedbroker.internal.time.RealTime;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The SASL state of one connection, with re-authentication (KIP-368). It keeps real time. */
public final class Login {
  private static final long MIN_REAUTHENTICATION_INTERVAL_MILLIS = 1000;

  private final Peer peer;
  private final List<SaslMechanism> enabled;
  private final Mechanisms exchanges;
  private final RealTime time;
  private Phase phase = Phase.NEW;
  private @Nullable SaslMechanism mechanism;
  private @Nullable Exchange exchange;
  private Exchange.@Nullable Proof proof;
  private @Nullable Long sessionMillis;
  private long sessionStart;
  private @Nullable Long lastReauthentication;

  /** Where a connection stands. */
  public enum Phase {
    NEW,
    KNOWS_VERSIONS,
    EXCHANGING,
    LOGGED_IN,
    FAILED
  }

  /** The mechanisms of a listener. */
  public interface Mechanisms {
    Exchange start(SaslMechanism mechanism);

    Settings settings(SaslMechanism mechanism);
  }

  public Login(Peer peer, List<SaslMechanism> enabled, Mechanisms exchanges, RealTime time) {
    this.peer = peer;
    this.enabled = enabled;
    this.exchanges = exchanges;

    this.time = time;
  }

  public Phase phase() {
    return phase;
  }

  public List<String> mechanismNames() {
    return enabled.stream().map(SaslMechanism::mechanismName).toList();
  }

  public void versionsSent() {
    phase = Phase.KNOWS_VERSIONS;
  }

  /** Whether a handshake would start a login now: the first, or one that renews a session. */
  public boolean acceptsHandshake() {
    if (phase != Phase.LOGGED_IN) {
      return phase == Phase.NEW || phase == Phase.KNOWS_VERSIONS;
    }
    return sessionMillis != null
        && (lastReauthentication == null
            || time.elapsedMillis() - lastReauthentication >= MIN_REAUTHENTICATION_INTERVAL_MILLIS);
  }

  public boolean hasExpired() {
    return sessionMillis != null && time.elapsedMillis() - sessionStart >= sessionMillis;
  }

  /** Starts a login. Returns false if the mechanism is not enabled. */
  public boolean begin(String mechanismName) {
    int index = mechanismNames().indexOf(mechanismName);
    if (proof != null) {
      lastReauthentication = time.elapsedMillis();
    }
    // A client that changes its mechanism is let through the handshake, and no further.
    if (index < 0 || (mechanism != null && mechanism != enabled.get(index))) {
      phase = Phase.FAILED;
    } else {
      mechanism = enabled.get(index);
      exchange = exchanges.start(mechanism);
      phase = Phase.EXCHANGING;
    }
    return index >= 0;
  }

  /** Answers the client's next message, or throws a Refusal that ends the login for good. */
  public byte[] next(byte[] message) {
    try {
      Exchange.Step step =
          Objects.requireNonNull(exchange).next(new String(message, StandardCharsets.UTF_8));
      Exchange.Proof proved = step.proof();
      if (proved != null) {
        startSession(proved);
      }
      return Secrets.utf8(step.answer());
    } catch (Refusal refusal) {
      phase = Phase.FAILED;
      throw refusal.getMessage() != null
          ? refusal
          : Exchange.failure(
              "Authentication failed during "
                  + (proof == null ? "authentication" : "re-authentication")
                  + " due to invalid credentials with SASL mechanism "
                  + Objects.requireNonNull(mechanism).mechanismName());
    }
  }

  /** How long the session that has just begun lasts; 0 if it has no end or has not begun. */
  public long sessionLifetimeMillis() {
    return phase == Phase.LOGGED_IN && sessionMillis != null ? sessionMillis : 0;
  }

  public boolean isByDelegationToken() {
    return proof != null && proof.byDelegationToken();
  }

  private void startSession(Exchange.Proof proved) {
    if (proof != null && !proof.user().equals(proved.user())) {
      throw Exchange.failure(
          "Cannot change principals during re-authentication from User."
              + proof.user()
              + ": User."
              + proved.user());
    }
    long limit =
        exchanges.settings(Objects.requireNonNull(mechanism)).getLong("connections.max.reauth.ms");
    Long expiresAt = proved.expiresAt();
    if (expiresAt == null) {
      sessionMillis = limit > 0 ? limit : null;
    } else {
      long left = Math.max(0, expiresAt - time.wallMillis());
      sessionMillis = limit > 0 ? Math.min(limit, left) : left;
    }
    sessionStart = time.elapsedMillis();
    proof = proved;
    exchange = null;
    phase = Phase.LOGGED_IN;
    peer.authenticatedAs("User:" + proved.user());
  }
}
