package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.wait.Pace;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FlowPaceTest {
  // An application that never comes to rest costs a replay 10 s each time.
  @Test
  void lookAtAFlowLetsTheApplicationSettleOnceForAllItsTopics() {
    AtomicInteger settlings = new AtomicInteger();
    try (Broker broker = Broker.builder().start()) {
      broker.topic("orders").send("42", "tea");
      broker.topic("invoices").send("42", "bill");
      ((RunningBroker) broker).loop.pace =
          new Pace() {
            @Override
            public void settle() {
              settlings.incrementAndGet();
            }
          };

      broker.flow("orders", "invoices", "dead-letters").assertAtLeastOnce();

      assertThat(settlings).hasValue(1);
    }
  }
}
