package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;

/** spring-kafka#2001: the caller never heard that a synchronized transaction failed to commit. */
@EmbeddedBroker(topics = {"orders:1", "receipts:1"})
class PaymentsTest {
  @FaultTest
  void sendsAReceiptForEachOrder(Broker broker) {
    var database =
        new EmbeddedDatabaseBuilder()
            .setType(EmbeddedDatabaseType.H2)
            .generateUniqueName(true)
            .build();
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> new Payments(config, database))) {
      broker.flow("orders", "receipts").assertAtLeastOnce();
    } finally {
      database.shutdown();
    }
  }
}
