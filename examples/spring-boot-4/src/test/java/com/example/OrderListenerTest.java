package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.kafka.core.KafkaTemplate;

@BillingIntegration
class OrderListenerTest {
  @Autowired Broker broker;
  @Autowired KafkaTemplate<String, String> template;

  /** The listener runs on from one case to the next, and each case finds the topics empty. */
  @ParameterizedTest
  @CsvSource({"tea, 250 cents", "cake, 400 cents"})
  void billsAnOrder(String item, String invoice) {
    template.send("orders", "42", item);

    assertThat(broker.topic("invoices").awaitRecords(1))
        .extracting(StoredRecord::valueAsString)
        .containsExactly(invoice);
  }

  @Test
  void billsOnceWhenAnAcknowledgementIsLost() {
    broker.faults().loseNextAcknowledgement("orders");

    template.send("orders", "42", "tea").join();

    broker.group("billing").awaitCaughtUp();
    template.flush();
    assertThat(broker.topic("invoices").records()).hasSize(1);
  }
}
