package com.example;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.io.Resource;
import org.springframework.kafka.core.KafkaTemplate;

/** The application under test: it publishes orders as Avro. */
@SpringBootApplication
public class Shop {
  private final KafkaTemplate<String, GenericRecord> template;
  private final Schema schema;

  Shop(KafkaTemplate<String, GenericRecord> template, @Value("${shop.order-schema}") Resource file)
      throws IOException {
    this.template = template;
    this.schema = new Schema.Parser().parse(file.getContentAsString(StandardCharsets.UTF_8));
  }

  public void order(String id, String item, int cups) {
    template
        .send(
            "orders",
            id,
            new GenericRecordBuilder(schema).set("item", item).set("cups", cups).build())
        .join();
  }
}
