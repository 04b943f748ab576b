package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-13598: a producer was not idempotent by default, although its manual said so. */
@EmbeddedBroker(topics = {"payments:1", "statements:1"})
class LedgerTest {
  @FaultTest
  void keepsAnAccountInOrder(Broker broker) {
    for (int number = 1; number <= 6; number++) {
      broker.topic("payments").send("account-7", "payment-" + number);
    }
    try (var app = broker.application(Ledger::new)) {
      broker
          .flow("payments", "statements")
          .matchedBy(
              StoredRecord::valueAsString, statement -> statement.valueAsString().split("\n")[0])
          .assertOrderPerKey();
    }
  }
}
