package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.SchemaBuilder;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericRecord;
import org.apache.flink.avro.shaded.org.apache.avro.generic.GenericRecordBuilder;
import org.apache.flink.formats.avro.registry.confluent.ConfluentRegistryAvroDeserializationSchema;
import org.apache.flink.formats.avro.registry.confluent.ConfluentRegistryAvroSerializationSchema;
import org.junit.jupiter.api.Test;

/** Flink's Avro format, which reaches the registry through Confluent's Java client. */
@EmbeddedBroker(schemaRegistry = true)
class AvroFormatTest {
  private static final Schema FIRST = order().requiredString("item").endRecord();

  private Broker broker;

  @Test
  void readsAnOldRecordWithANewSchema() throws Exception {
    Schema second = order().requiredString("item").nullableInt("cups", 1).endRecord();
    broker.topic("orders").send(NewRecord.of(null, teaAs(FIRST)));

    GenericRecord read =
        ConfluentRegistryAvroDeserializationSchema.forGeneric(second, broker.schemaRegistry().url())
            .deserialize(broker.topic("orders").records().get(0).value());

    assertEquals("{\"item\": \"tea\", \"cups\": 1}", read.toString());
  }

  @Test
  void refusesABreakingChange() {
    teaAs(FIRST);

    var refusal =
        assertThrows(
            RuntimeException.class, () -> teaAs(order().requiredString("drink").endRecord()));

    String cause = refusal.getCause().getCause().getMessage();
    assertTrue(
        cause.contains("READER_FIELD_MISSING_DEFAULT_VALUE") && cause.endsWith("error code: 409"),
        cause);
  }

  private byte[] teaAs(Schema schema) {
    return ConfluentRegistryAvroSerializationSchema.forGeneric(
            "orders-value", schema, broker.schemaRegistry().url())
        .serialize(new GenericRecordBuilder(schema).set(schema.getFields().get(0), "tea").build());
  }

  private static SchemaBuilder.FieldAssembler<Schema> order() {
    return SchemaBuilder.record("Order").fields();
  }
}
