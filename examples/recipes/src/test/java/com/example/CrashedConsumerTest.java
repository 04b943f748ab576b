package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders", partitions = 2)
class CrashedConsumerTest {
  @Test
  void survivorTakesOverWhenTheSessionEnds(Broker broker, Producer<String, String> producer)
      throws Exception {
    Group group = broker.group("billing");
    try (var doomed = Billing.start(broker.clientConfig(), "billing-1");
        var survivor = Billing.start(broker.clientConfig(), "billing-2")) {
      group.awaitStable(2);

      Fault crash = broker.faults().cutOff("billing-1");
      producer.send(new ProducerRecord<>("orders", 0, "order-1", "30")).get();
      producer.send(new ProducerRecord<>("orders", 1, "order-2", "12")).get();
      broker.clock().advance(Duration.ofSeconds(45));
      group.awaitCaughtUp();

      assertEquals(0, doomed.total());
      assertEquals(42, survivor.total());
      crash.remove(); // Otherwise its close() waits for answers that never come.
    }
  }
}
