package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;

/** Each test starts with empty stores, as it does with empty topics. */
@SpringBootTest(properties = "spring.kafka.streams.application-id=counter")
@EmbeddedBroker(topics = {"orders", "invoices", "counts"})
@Import(Counter.class)
class CountsTest {
  @RepeatedTest(2)
  void countsFromZero(Broker broker) {
    broker.topic("orders").send("42", "tea");

    assertThat(broker.topic("counts").awaitRecords(1).get(0).valueAsString()).isEqualTo("1");
  }
}
