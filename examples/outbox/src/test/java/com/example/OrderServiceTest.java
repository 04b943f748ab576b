package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@EmbeddedBroker(topics = {"orders", "order-events", "orders-dlt"})
class OrderServiceTest {
  @AutoClose static final PaymentProvider PROVIDER = new PaymentProvider();

  @Autowired JdbcTemplate db;
  @LocalServerPort int port;

  @DynamicPropertySource
  static void provider(DynamicPropertyRegistry properties) {
    properties.add("payments.url", PROVIDER::url);
  }

  @BeforeEach
  void startEmpty() {
    List.of("outbox", "orders", "bookings").forEach(table -> db.update("delete from " + table));
    PROVIDER.clear();
  }

  @FaultTest
  void placesEachOrderOnce(Broker broker) {
    broker.topic("orders").send("A", "tea");
    broker.topic("orders").send("B", "gravel");
    broker.topic("orders").send("C", "cake");

    broker.flow("orders", "order-events", "orders-dlt").assertAtLeastOnce();
    broker.awaitIdle();

    assertThat(keysOf(broker, "orders-dlt")).as("dead letters").containsOnly("B");
    assertThat(referencesIn("orders")).as("orders").containsExactlyInAnyOrder("A", "C");
    assertThat(referencesIn("bookings")).as("bookings").containsExactlyInAnyOrder("A", "C");
    assertThat(PROVIDER.charges()).as("charges").containsExactlyInAnyOrder("A 250", "C 420");
  }

  @FaultTest
  void placesEachOrderThatItAccepted(Broker broker) {
    RestClient api = RestClient.create("http://localhost:" + port);
    List<String> accepted = new ArrayList<>();
    for (String reference : List.of("A", "B")) {
      try {
        api.post().uri("/orders?reference={0}&item=tea", reference).retrieve().toBodilessEntity();
        accepted.add(reference);
      } catch (RestClientException unknownOutcome) {
        // The caller was promised nothing, so this order may be placed or not.
      }
    }

    broker.awaitIdle();

    List<String> placed = referencesIn("orders");
    assertThat(placed).as("orders").containsAll(accepted).doesNotHaveDuplicates();
    assertThat(keysOf(broker, "order-events")).as("events").hasSameElementsAs(placed);
    assertThat(PROVIDER.charges()).as("charges").hasSameSizeAs(placed);
  }

  private List<String> referencesIn(String table) {
    return db.queryForList("select reference from " + table, String.class);
  }

  private static List<String> keysOf(Broker broker, String topic) {
    return broker.topic(topic).records().stream().map(StoredRecord::keyAsString).toList();
  }
}
