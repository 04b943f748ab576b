package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.kafka.listener.DefaultErrorHandler;

@BillingIntegration
class DeadLetterTest {
  @Autowired DefaultErrorHandler errorHandler;

  @Test
  void orderThatKeepsFailingIsSetAside(Broker broker, Producer<String, String> producer) {
    List<Integer> attempts = new CopyOnWriteArrayList<>();
    errorHandler.setRetryListeners((order, failure, attempt) -> attempts.add(attempt));

    producer.send(new ProducerRecord<>("orders", "41", "unicorn"));
    producer.send(new ProducerRecord<>("orders", "42", "tea"));

    var dead = broker.topic("dead-orders").awaitRecords(1).get(0);
    assertThat(dead.valueAsString()).isEqualTo("unicorn");
    assertThat(attempts).containsExactly(1, 2, 3);
    assertThat(broker.topic("invoices").awaitRecords(1).get(0).keyAsString()).isEqualTo("42");
  }
}
