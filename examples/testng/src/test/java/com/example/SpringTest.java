package com.example;

import static org.testng.Assert.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.testng.AbstractTestNGSpringContextTests;
import org.testng.annotations.Test;

@ContextConfiguration
@EmbeddedBroker(topics = "orders")
public class SpringTest extends AbstractTestNGSpringContextTests {
  @Autowired Broker broker;

  @Value("${spring.kafka.bootstrap-servers}")
  String address;

  @Configuration
  static class Application {}

  @Test
  public void startsEmpty() {
    sendsOneOrder();
  }

  @Test
  public void startsEmptyAgain() {
    sendsOneOrder();
  }

  private void sendsOneOrder() {
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", address),
            new StringSerializer(),
            new StringSerializer())) {
      producer.send(new ProducerRecord<>("orders", "tea"));
    }
    assertEquals(broker.topic("orders").records().size(), 1);
  }
}
