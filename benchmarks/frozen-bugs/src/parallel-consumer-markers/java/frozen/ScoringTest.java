package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.HashMap;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** parallel-consumer#329: a commit next to a transaction's marker stopped the consumer. */
@EmbeddedBroker(topics = {"orders:1", "scores:1"})
class ScoringTest {
  @FaultTest
  void scoresEachOrder(Broker broker) {
    check(
        broker,
        order -> {
          broker.step("fraud");
          return "low";
        });
  }

  static void check(Broker broker, UnaryOperator<String> fraud) {
    sendOrders(broker);
    try (var app = broker.application(config -> Scoring.start(config, fraud))) {
      broker.flow("orders", "scores").assertAtLeastOnce();
    }
  }

  /** The shop writes each order in a transaction. */
  private static void sendOrders(Broker broker) {
    var settings = new HashMap<>(Settings.producer(broker.clientConfig()));
    settings.put("transactional.id", "shop");
    try (var shop = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      shop.initTransactions();
      for (int number = 1; number <= 5; number++) {
        shop.beginTransaction();
        shop.send(new ProducerRecord<>("orders", "order-" + number, "tea"));
        shop.commitTransaction();
      }
    }
  }
}
