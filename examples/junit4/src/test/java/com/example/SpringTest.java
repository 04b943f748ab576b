package com.example;

import static org.junit.Assert.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.junit4.SpringRunner;

@RunWith(SpringRunner.class)
@ContextConfiguration
@EmbeddedBroker(topics = "orders")
public class SpringTest {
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
    assertEquals(1, broker.topic("orders").records().size());
  }
}
