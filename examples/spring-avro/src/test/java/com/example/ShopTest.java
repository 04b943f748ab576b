package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.kit.TypedTopic;
import java.nio.file.Path;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@EmbeddedBroker(topics = "orders", schemaRegistry = true)
class ShopTest {
  @Autowired Shop shop;

  @Test
  void publishesWithASchemaThatFitsTheReleasedOne(Broker broker) {
    broker
        .schemaRegistry()
        .register("orders-value", Path.of("src/test/resources/order-released.avsc"));

    shop.order("42", "tea", 2);

    var avro = new AvroSerde();
    avro.configure(broker.clientConfig(), false);
    var orders = TypedTopic.reading(broker.topic("orders"), new StringDeserializer(), avro);
    assertEquals(2, orders.awaitRecords(1).get(0).value().get("cups"));
  }
}
