package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.junit.EmbeddedBroker;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.utils.ContainerTestUtils;
import org.springframework.kafka.test.utils.KafkaTestUtils;

// Was: @EmbeddedKafka(topics = "orders", partitions = 2). The body is as it was.
@EmbeddedBroker(topics = "orders", partitions = 2)
@SpringBootTest
class MigratedTest {
  @Autowired EmbeddedKafkaBroker kafka;
  @Autowired KafkaListenerEndpointRegistry listeners;
  @Autowired KafkaTemplate<String, String> template;

  @Value("${spring.embedded.kafka.brokers}")
  String brokers;

  @Test
  void billsAnOrder() {
    assertThat(brokers).isEqualTo(kafka.getBrokersAsString());
    kafka.addTopics("invoices");
    for (var container : listeners.getListenerContainers()) {
      ContainerTestUtils.waitForAssignment(container, kafka.getPartitionsPerTopic());
    }
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            KafkaTestUtils.consumerProps(kafka, "audit", false),
            new StringDeserializer(),
            new StringDeserializer());

    try (var consumer = consumers.createConsumer()) {
      kafka.consumeFromAnEmbeddedTopic(consumer, "invoices");
      template.send("orders", "42", "tea");

      assertThat(KafkaTestUtils.getSingleRecord(consumer, "invoices").value())
          .isEqualTo("250 cents");
    }
  }
}
