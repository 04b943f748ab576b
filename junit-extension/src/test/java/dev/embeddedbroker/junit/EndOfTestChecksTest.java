package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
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

  @Test
  void failedAssumptionSkipsATestWhoseFaultNeverHit() {
    assertThat(Run.of(Assumes.class).skip()).hasMessageContaining("no database");
  }

  @Test
  void conditionEndsWithTheTestThatAddedIt() {
    Run.of(Conditions.class).passed(2);
  }

  @Test
  void awaitIdleAfterRecordsThatNobodyEverReadsFailsTheTest() {
    Run run = Run.of(Unread.class);
    assertThat(run.failure()).hasStackTraceContaining("\"orders\" have had no reader");
    assertThat(run.results().testEvents().succeeded().count()).isOne();
  }

  @EmbeddedBroker
  static class Assumes {
    @Test
    void assumes(Broker broker) {
      broker.faults().loseNextAcknowledgement();
      Assumptions.abort("no database");
    }
  }

  @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
  static class Conditions {
    static final AtomicInteger ASKED = new AtomicInteger();

    @BeforeAll
    static void forAllTests(Broker broker) {
      broker.idleWhen(() -> ASKED.incrementAndGet() > 0);
    }

    @RepeatedTest(2)
    void test(Broker broker) {
      ASKED.set(0);
      broker.awaitIdle(Duration.ZERO);
      assertThat(ASKED).hasPositiveValue();
      broker.idleWhen(() -> false);
    }
  }

  @EmbeddedBroker(topics = "orders")
  static class Unread {
    @Test
    void neverLooks(Broker broker, Producer<String, String> producer) throws Exception {
      producer.send(new ProducerRecord<>("orders", "tea")).get();
      broker.awaitIdle(Duration.ofMillis(200));
    }

    @Test
    void readsBack(Broker broker, Producer<String, String> producer) throws Exception {
      neverLooks(broker, producer);
      assertThat(broker.topic("orders").records()).hasSize(1);
    }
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
