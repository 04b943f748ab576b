// Decodes the first record of each format with Confluent's client, and writes it again with another item.
const confluent = require("@confluentinc/schemaregistry");
const { Kafka, logLevel } = require("kafkajs");

const registry = new confluent.SchemaRegistryClient({ baseURLs: [process.env.SCHEMA_REGISTRY_URL] });
const { VALUE } = confluent.SerdeType;

async function firstValue(topic) {
  const [record] = await (await fetch(`${process.env.EMBEDDEDBROKER_CONTROL_URL}/topics/${topic}/records`)).json();
  return Buffer.from(record.valueBase64, "base64");
}

async function main() {
  const producer = new Kafka({ brokers: [process.env.KAFKA_BOOTSTRAP_SERVERS], logLevel: logLevel.NOTHING }).producer();
  await producer.connect();
  for (const format of ["Avro", "Json", "Protobuf"]) {
    const topic = format.toLowerCase();
    const deserializer = new confluent[format + "Deserializer"](registry, VALUE, {});
    const order = await deserializer.deserialize(topic, await firstValue(topic));
    console.log("node", topic, order.item);

    const serializer = new confluent[format + "Serializer"](registry, VALUE, { useLatestVersion: true });
    if (format === "Protobuf") {
      const file = await deserializer.toFileDesc(registry, await registry.getLatestSchemaMetadata(topic + "-value").then(
        (latest) => registry.getBySubjectAndId(latest.subject, latest.id, "serialized")));
      serializer.registry.add(file.messages[0]);
    }
    await producer.send({ topic, messages: [{ value: await serializer.serialize(topic, { ...order, item: "milk" }) }] });
  }
  await producer.disconnect();
}

main();
