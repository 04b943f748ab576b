package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders")
class OutageTest {
  @Test
  void orderSentDuringAnOutageIsChargedAfterIt(Broker broker, Producer<String, String> producer)
      throws Exception {
    try (var billing = Billing.start(broker.clientConfig(), "billing-1")) {
      producer.send(new ProducerRecord<>("orders", "order-1", "30")).get();
      broker.group("billing").awaitCaughtUp();

      broker.node(0).stop();
      // With no node to reach, send() itself may block.
      var sent =
          new FutureTask<>(
              () -> producer.send(new ProducerRecord<>("orders", "order-2", "12")).get());
      new Thread(sent).start();
      assertThrows(TimeoutException.class, () -> sent.get(50, TimeUnit.MILLISECONDS));
      broker.node(0).start();

      sent.get();
      broker.group("billing").awaitCaughtUp();
      assertEquals(42, billing.total());
    }
  }
}
