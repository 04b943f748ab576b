package frozen;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** CAMEL-20218: a restarted idempotent repository answered before it had read its topic. */
@EmbeddedBroker(topics = {"orders:1", "seen:1", "mails:1"})
class MailingTest {
  @FaultTest
  void mailsNoOrderTwice(Broker broker) {
    sendOrders(broker);
    try (var app = broker.application(Mailing::start)) {
      check(broker);
    }
  }

  static void sendOrders(Broker broker) {
    Orders.send(broker, 1, 5);
    Orders.send(broker, 2, 3);
  }

  /** An order counts as seen before its mail is written, so Camel promises at most one mail. */
  static void check(Broker broker) {
    broker.group("mailing").awaitCaughtUp();
    var orders = broker.topic("mails").records().stream().map(StoredRecord::keyAsString).toList();
    assertEquals(orders.stream().distinct().toList(), orders);
  }
}
