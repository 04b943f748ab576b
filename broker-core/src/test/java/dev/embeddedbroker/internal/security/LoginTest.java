package dev.embeddedbroker.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import dev.embeddedbroker.internal.security.credentials.DelegationToken;
import dev.embeddedbroker.internal.security.credentials.DelegationTokens;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import dev.embeddedbroker.internal.security.sasl.Login;
import dev.embeddedbroker.internal.time.ManualTime;
import java.net.InetAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoginTest {
  private final ManualTime time = new ManualTime();
  private final Peer peer = new Peer(0, InetAddress.getLoopbackAddress());
  private final long nowSeconds = time.wallMillis() / 1000;

  @Test
  void aSessionEndsInRealTimeAndNotByTheBrokersClock() {
    Login login = logIn(Map.of("connections.max.reauth.ms", "5000"), claims(60, ""));
    assertThat(login.sessionLifetimeMillis()).isEqualTo(5000);
    time.brokerTime().advance(3_600_000);
    time.pass(4999);
    assertThat(login.hasExpired()).isFalse();
    time.pass(1);
    assertThat(login.hasExpired()).isTrue();
  }

  @Test
  void aSessionIsRenewedAtMostOnceASecond() {
    Login login = logIn(Map.of(), claims(60, ""));
    assertThat(login.sessionLifetimeMillis()).isEqualTo(60_000);
    assertThat(login.acceptsHandshake()).isTrue();
    present(login, claims(120, ""));
    assertThat(login.sessionLifetimeMillis()).isEqualTo(120_000);
    assertThat(login.acceptsHandshake()).isFalse();
    time.pass(1000);
    assertThat(login.acceptsHandshake()).isTrue();
  }

  @Test
  void aTokenMustBeFromTheExpectedIssuerAndForTheExpectedAudience() {
    var config =
        Map.of(
            "sasl.oauthbearer.expected.issuer",
            "idp",
            "sasl.oauthbearer.expected.audience",
            "kafka,bus",
            "sasl.oauthbearer.sub.claim.name",
            "name");
    for (String bad :
        List.of(
            ",'iss':'other','aud':'bus'",
            ",'iss':'idp','aud':['web']",
            ",'iss':'idp'",
            ",'iss':'idp','aud':'bus','nbf':" + (nowSeconds + 31))) {
      assertThat(logIn(config, claims(60, ",'name':'x'" + bad)).phase())
          .as(bad)
          .isEqualTo(Login.Phase.EXCHANGING);
    }
    assertThat(peer.principal()).isEqualTo(Peer.ANONYMOUS);
    logIn(
        config,
        claims(
            60,
            ", 'name' : 'z\\u00f6\\'e', 'iss':'idp', 'aud':['web', 'bus'], 'more':{'a':[1.5e3, true, null, {}]}"));
    assertThat(peer.principal()).isEqualTo("User:zö\"e");
  }

  @Test
  void claimsThatAreCutShortOrTooDeepAreRejected() {
    String whole = claims(60, ",'more':['\\u00f6']");
    for (int length = 0; length < whole.length(); length++) {
      assertThat(logIn(Map.of(), whole.substring(0, length)).phase())
          .isEqualTo(Login.Phase.EXCHANGING);
    }
    assertThat(logIn(Map.of(), "[".repeat(100_000)).phase()).isEqualTo(Login.Phase.EXCHANGING);
  }

  @Test
  void tokensNeedASecretKey() {
    assertThatThrownBy(() -> security(Map.of()).tokens().all())
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal ->
                assertThat(refusal.error()).isEqualTo(ErrorCode.DELEGATION_TOKEN_AUTH_DISABLED));
  }

  @Test
  void anExpiredDelegationTokenGoesAtTheNextCheck() {
    DelegationTokens tokens =
        security(
                Map.of(
                    "delegation.token.secret.key",
                    "key",
                    "delegation.token.expiry.time.ms",
                    "100",
                    "delegation.token.expiry.check.interval.ms",
                    "1000"))
            .tokens();
    PrincipalName alice = new PrincipalName("User", "alice");
    DelegationToken token = tokens.create(alice, alice, List.of(), -1);
    time.pass(999);
    assertThat(tokens.all()).containsExactly(token);
    time.pass(1);
    assertThat(tokens.all()).isEmpty();
  }

  private String claims(long lifetimeSeconds, String more) {
    return ("{'sub':'alice','exp':" + (nowSeconds + lifetimeSeconds) + more + "}")
        .replace('\'', '"');
  }

  private Security security(Map<String, String> config) {
    SecurityOptions options = new SecurityOptions();
    options.sasl(SaslMechanism.OAUTHBEARER);
    return new Security(
        new SecuritySpec(options, config, new BrokerBuilder().checked().listeners()),
        new Configs(config, 1, false).broker(),
        time);
  }

  private Login logIn(Map<String, String> config, String claims) {
    Login login = security(config).login(peer);
    present(login, claims);
    return login;
  }

  private static void present(Login login, String claims) {
    login.begin("OAUTHBEARER");
    login.next(
        Secrets.utf8(
            "n,,\1auth=Bearer e30."
                + Base64.getUrlEncoder().withoutPadding().encodeToString(Secrets.utf8(claims))
                + ".signature\1\1"));
  }
}
