package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class IdleWhenTest {
  @Test
  void awaitIdleNamesAConditionThatDoesNotHold() {
    try (Broker broker = Broker.builder().start()) {
      broker.idleWhen(() -> false);
      assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(50)))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("The condition given to idleWhen at IdleWhenTest.java:");
    }
  }

  @Test
  void resetWaitsForTheCondition() {
    try (Broker broker = Broker.builder().start()) {
      AtomicInteger asked = new AtomicInteger();
      broker.idleWhen(() -> asked.incrementAndGet() > 5);
      broker.reset();
      assertThat(asked).hasValueGreaterThan(5);
    }
  }
}
