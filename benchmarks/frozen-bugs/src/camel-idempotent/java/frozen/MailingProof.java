package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "seen:1", "mails:1"},
    skipIdleTime = true)
class MailingProof {
  @Test
  void withNoFault(Broker broker) {
    new MailingTest().mailsNoOrderTwice(broker);
  }

  /** The application crashes before it commits, and its successor is slow to get what was seen. */
  @Test
  void withTheFault(Broker broker) {
    MailingTest.sendOrders(broker);
    try (var app = broker.application(Mailing::start)) {
      broker.topic("mails").awaitRecords(5);
      app.crash();
      broker.faults().on(Api.LIST_OFFSETS).topic("seen").delay(Duration.ofSeconds(5));
      app.restart();
      MailingTest.check(broker);
    }
  }
}
