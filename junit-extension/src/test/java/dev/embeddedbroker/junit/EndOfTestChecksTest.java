package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Looks at every thread of the JVM")
class EndOfTestChecksTest {
  @Test
  void faultThatNeverHitFailsItsOwnTestOnASharedBroker() {
    Run run = Run.of(Shared.class);
    assertThat(run.failure()).hasMessageContaining("never hit");
    assertThat(run.results().testEvents().succeeded().count()).isOne();
  }

  @Test
  void faultThatNeverHitDoesNotMaskTheTestsOwnFailure() {
    Throwable failure = Run.of(FailsByItself.class).failure();
    assertThat(failure).hasMessage("its own");
    assertThat(failure).hasStackTraceContaining("never hit");
  }

  @Test
  void recordThatLingersInAnInjectedProducerIsCaught() {
    assertThat(Run.of(Lingers.class).failure()).hasStackTraceContaining("by the end of the test");
  }

  @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
  static class Shared {
    @Test
    void misses(Broker broker) {
      broker.faults().loseNextAcknowledgement();
    }

    @Test
    void innocent(Broker broker) {
      assertThat(broker.topic("orders").exists()).isFalse();
    }
  }

  @EmbeddedBroker
  static class FailsByItself {
    @Test
    void fails(Broker broker) {
      broker.faults().loseNextAcknowledgement();
      throw new IllegalStateException("its own");
    }
  }

  @EmbeddedBroker(topics = "orders", scope = EmbeddedBroker.Scope.CLASS)
  static class Lingers {
    @Test
    void lingers(
        Broker broker,
        @InjectClient(config = "linger.ms=60000") Producer<String, String> producer) {
      producer.send(new ProducerRecord<>("orders", "late"));
      broker.topic("orders").assertStaysEmpty();
    }
  }
}
