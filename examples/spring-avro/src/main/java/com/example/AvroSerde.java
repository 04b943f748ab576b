package com.example;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.springframework.cloud.stream.schema.registry.client.ConfluentSchemaRegistryClient;

/** A zero byte, the schema's id and the datum. It stands in for the serde that you use. */
public final class AvroSerde implements Serializer<GenericRecord>, Deserializer<GenericRecord> {
  private static final int PREFIX = 5;

  private final ConfluentSchemaRegistryClient registry = new ConfluentSchemaRegistryClient();

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    registry.setEndpoint((String) config.get("schema.registry.url"));
  }

  @Override
  public byte[] serialize(String topic, GenericRecord record) {
    int id = registry.register(topic + "-value", "avro", record.getSchema().toString()).getId();
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes(ByteBuffer.allocate(PREFIX).putInt(1, id).array());
    try {
      new GenericDatumWriter<>(record.getSchema())
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException e) {
      throw new SerializationException(e);
    }
    return bytes.toByteArray();
  }

  @Override
  public GenericRecord deserialize(String topic, byte[] bytes) {
    Schema schema = new Schema.Parser().parse(registry.fetch(ByteBuffer.wrap(bytes).getInt(1)));
    try {
      return new GenericDatumReader<GenericRecord>(schema)
          .read(
              null, DecoderFactory.get().binaryDecoder(bytes, PREFIX, bytes.length - PREFIX, null));
    } catch (IOException e) {
      throw new SerializationException(e);
    }
  }

  @Override
  public void close() {}
}
