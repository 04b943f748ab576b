package dev.embeddedbroker.spock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import groovy.lang.GroovyClassLoader;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class BrokerExtensionTest {
  private static final String MISS = "broker.faults().loseNextAcknowledgement()";

  @Test
  void eachIterationHasAFreshBrokerAsDeclared() throws IOException {
    TestExecutionSummary summary =
        run(
            """
            def sends() {
              when: broker.topic('orders').send(key, 'tea')
              then: broker.topic('orders').records().size() == 1
              and: broker.topic('orders').partitionCount() == 3
              where: key << ['1', '2']
            }
            """);
    assertThat(summary.getFailures()).isEmpty();
    assertThat(summary.getTestsSucceededCount()).isGreaterThanOrEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@Retry",
        "@Retry(mode = Retry.Mode.SETUP_FEATURE_CLEANUP)",
        "@FailsWith(IllegalStateException)"
      })
  void failureThatSpockTakesAwayDoesNotSwallowAFaultThatNeverHit(String annotation)
      throws IOException {
    TestExecutionSummary summary =
        run(
            """
            static int attempts
            %s
            def misses() {
              given: %s
              if (attempts++ == 0) throw new IllegalStateException('at first')
              expect: true
            }
            """
                .formatted(annotation, MISS));
    assertThat(summary.getFailures())
        .singleElement()
        .satisfies(each -> assertThat(each.getException()).hasMessageContaining("never hit"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "def assumes() { given: %s; Assumptions.abort()\n expect: true }",
        "def setup() { %s; Assumptions.abort() }\n def assumes() { expect: true }"
      })
  void failedAssumptionStaysASkip(String members) throws IOException {
    TestExecutionSummary summary = run(members.formatted(MISS));
    assertThat(summary.getFailures()).isEmpty();
    assertThat(summary.getTestsAbortedCount()).isOne();
  }

  private static TestExecutionSummary run(String members) throws IOException {
    try (GroovyClassLoader groovy = new GroovyClassLoader()) {
      Class<?> spec =
          groovy.parseClass(
              """
              import org.junit.jupiter.api.Assumptions
              import spock.lang.*

              @dev.embeddedbroker.spock.EmbeddedBroker(topics = 'orders', partitions = 3)
              class OrdersSpec extends Specification {
                dev.embeddedbroker.Broker broker
                %s
              }
              """
                  .formatted(members));
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(spec))
                  .filters(EngineFilter.includeEngines("spock"))
                  .build(),
              listener);
      return listener.getSummary();
    }
  }
}
