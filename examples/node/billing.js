// The application: it writes an invoice for each order, at least once.
const { Kafka, logLevel } = require("kafkajs");

exports.start = async (address) => {
  const kafka = new Kafka({ brokers: address.split(","), logLevel: logLevel.NOTHING });
  const producer = kafka.producer();
  const consumer = kafka.consumer({ groupId: "billing" });
  await producer.connect();
  await consumer.subscribe({ topic: "orders", fromBeginning: true });
  await consumer.run({
    eachMessage: ({ message }) =>
      producer.send({ topic: "invoices", messages: [{ key: message.key, value: `bill for ${message.value}` }] }),
  });
  return async () => {
    await consumer.disconnect();
    await producer.disconnect();
  };
};
