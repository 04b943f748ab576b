package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "vouchers:1"},
    skipIdleTime = true)
class VouchersProof {
  @Test
  void withNoFault(Broker broker) {
    new VouchersTest().issuesAVoucherForEachOrder(broker);
  }

  /** The first and the third order fail once, so both are acknowledged after the others. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    VouchersTest.check(
        broker,
        order -> {
          if (Set.of(1, 3).contains(calls.incrementAndGet())) {
            throw new IllegalStateException("The code service is down");
          }
          return "TEA10";
        });
  }
}
