package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** FLINK-36780: the source's builder turned off the default search for new partitions. */
@EmbeddedBroker(topics = {"clicks:2", "copies:1"})
class MirroringTest {
  @FaultTest
  void copiesEachClick(Broker broker) {
    try (var app = broker.application(Mirroring::new)) {
      sendClicks(broker, 1, 6);
      assertCopied(broker);
      sendClicks(broker, 7, 12);
      assertCopied(broker);
    }
  }

  static void sendClicks(Broker broker, int first, int last) {
    for (int number = first; number <= last; number++) {
      broker.topic("clicks").send("visitor-" + number, "click-" + number);
    }
  }

  static void assertCopied(Broker broker) {
    broker
        .flow("clicks", "copies")
        .matchedBy(StoredRecord::valueAsString, StoredRecord::valueAsString)
        .assertAtLeastOnce();
  }
}
