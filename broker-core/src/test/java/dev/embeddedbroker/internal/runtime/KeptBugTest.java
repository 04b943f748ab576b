package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.embeddedbroker.Broker;
import org.junit.jupiter.api.Test;

class KeptBugTest {
  @Test
  void bugFailsOneTestOfASharedBroker() {
    try (var broker = (RunningBroker) Broker.builder().start()) {
      var bug = new ArithmeticException();

      broker.loop.keepBug(bug);
      assertThatIllegalStateException().isThrownBy(broker::verify).withCause(bug);
      broker.verify();

      broker.loop.keepBug(bug);
      assertThatIllegalStateException().isThrownBy(broker::reset).withCause(bug);
    }
  }
}
