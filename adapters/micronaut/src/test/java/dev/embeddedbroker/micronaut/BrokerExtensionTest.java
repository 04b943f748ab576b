package dev.embeddedbroker.micronaut;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClosedException;
import java.util.Map;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The tests ask for the properties in Micronaut's place. Its example runs a real application. */
class BrokerExtensionTest {
  @Test
  void applicationGetsABrokerThatIsCheckedAndEmptiedAfterEachTest() {
    Map<String, String> properties =
        new BrokerProperties().create(Map.of("audit.bootstrap.servers", ""), Billing.class).get();
    TestExecutionSummary summary = run(Billing.class);

    assertThat(properties)
        .containsEntry("kafka.bootstrap.servers", Billing.used.bootstrapServers())
        .containsEntry("audit.bootstrap.servers", Billing.used.bootstrapServers())
        .containsEntry("kafka.security.protocol", "SASL_PLAINTEXT");
    assertThat(summary.getTestsSucceededCount()).isEqualTo(2);
    assertThat(summary.getFailures())
        .singleElement()
        .satisfies(each -> assertThat(each.getException()).hasMessageContaining("never hit"));
    assertThatThrownBy(Billing.used::requests).isInstanceOf(BrokerClosedException.class);
  }

  @Test
  void classThatMicronautDoesNotRunIsToldWhatItLacks() {
    assertThat(run(Billing.class).getFailures())
        .isNotEmpty()
        .allSatisfy(each -> assertThat(each.getException()).hasMessageContaining("@MicronautTest"));
  }

  private static TestExecutionSummary run(Class<?> tests) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(tests)).build(),
            listener);
    return listener.getSummary();
  }

  @EmbeddedBroker(topics = "orders", partitions = 3, users = "ann=secret")
  static class Billing {
    static Broker used;
    Broker broker;

    @RepeatedTest(2)
    void sends() {
      used = broker;
      broker.topic("orders").send("42", "tea");
      assertThat(broker.topic("orders").records()).hasSize(1);
      assertThat(broker.topic("orders").partitionCount()).isEqualTo(3);
    }

    @Test
    void misses() {
      broker.faults().loseNextAcknowledgement();
    }
  }
}
