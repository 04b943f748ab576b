package dev.embeddedbroker.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.InjectClient;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** With Jackson on the class path, as here, clients get Kafka's own OAUTHBEARER login. */
class BearerLoginTest {
  @Test
  @EmbeddedBroker(topics = "orders", sasl = SaslMechanism.OAUTHBEARER, enforceAcls = true)
  void kafkasUnsecuredTokensAreAccepted(
      Broker broker, Admin admin, @InjectClient(user = "alice") Admin alice) throws Exception {
    assertThat(broker.clientConfig().get("sasl.jaas.config").toString())
        .startsWith("org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule ");
    assertThat(admin.listTopics().names().get()).containsExactly("orders");
    assertThat(alice.listTopics().names().get()).isEmpty();
  }
}
