package dev.embeddedbroker.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class ManagedBrokerTest {
  @Test
  void reportOfAnInlineRunIsNamedAfterItsCaller() {
    assertThatThrownBy(
            () ->
                TestBroker.run(
                    Broker.builder(),
                    kafka -> {
                      throw new AssertionError("on purpose");
                    }))
        .satisfies(
            failure ->
                assertThat(failure.getSuppressed()[0].getMessage())
                    .containsPattern("ManagedBrokerTest\\Wline\\d+"));
  }

  @Test
  void applicationKeepsItsOwnTimerAndGetsOurOthers() {
    ManagedBroker kafka = ManagedBroker.open(Broker.builder(), TestAbortedException.class);
    try {
      assertThat(kafka.applicationProperties("kafka.", List.of("orders.auto-commit-interval-ms")))
          .containsOnlyKeys("kafka.bootstrap.servers", "kafka.fetch.max.wait.ms");
    } finally {
      kafka.close();
    }
  }
}
