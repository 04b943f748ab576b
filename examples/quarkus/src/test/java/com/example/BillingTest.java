package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.FaultTest;
import dev.embeddedbroker.kit.TestBroker;
import dev.embeddedbroker.quarkus.EmbeddedBroker;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.RepeatedTest;

@QuarkusTest
@EmbeddedBroker(topics = {"orders", "invoices"})
class BillingTest {
  TestBroker kafka;

  @RepeatedTest(2)
  void billsEachOrderOnce() {
    kafka.broker().faults().loseNextAcknowledgement("orders");
    kafka.producer(String.class, String.class).send(new ProducerRecord<>("orders", "42", "tea"));
    kafka.broker().awaitIdle();
    assertEquals(
        List.of("invoice for tea"),
        kafka.broker().topic("invoices").records().stream()
            .map(StoredRecord::valueAsString)
            .toList());
  }

  @FaultTest(runs = 3)
  void billsEachOrderWhateverFails() {
    kafka.broker().topic("orders").send("42", "tea");
    kafka.broker().topic("invoices").awaitRecords(1);
  }
}
