package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** A client with the wrong security settings is only hung up on, so the report explains it. */
class SecurityHintsTest {
  @Test
  void plainClientOfATlsBroker() {
    assertHint(Broker.builder().tls(), "PLAINTEXT", "failed its TLS handshake");
  }

  @Test
  void clientThatDoesNotTrustTheBroker() {
    assertHint(Broker.builder().tls(), "SSL", "failed its TLS handshake");
  }

  @Test
  void tlsClientOfAPlainBroker() {
    assertHint(Broker.builder(), "SSL", "began a TLS handshake");
  }

  @Test
  void clientThatDoesNotLogIn() {
    assertHint(Broker.builder().user("alice", "secret"), "PLAINTEXT", "without logging in");
  }

  @Test
  void clientWithTheRightSettingsGetsNoHint() throws Exception {
    try (Broker broker = Broker.builder().tls().user("alice", "secret").start()) {
      try (Admin admin = Admin.create(broker.clientConfig())) {
        admin.listTopics().names().get();
      }
      assertThat(broker.report().text()).doesNotContain("Hints");
    }
  }

  private static void assertHint(Broker.Builder builder, String protocol, String hint) {
    try (Broker broker = builder.start()) {
      Admin admin =
          Admin.create(
              Map.of(
                  "bootstrap.servers", broker.bootstrapServers(), "security.protocol", protocol));
      try {
        admin.listTopics();
        await()
            .pollInterval(Duration.ofMillis(10))
            .atMost(Duration.ofMinutes(1))
            .until(() -> broker.report().text().contains(hint));
      } finally {
        admin.close(Duration.ZERO);
      }
      assertThat(broker.report().text()).contains("clientConfig()").doesNotContain("No client has");
    }
  }
}
