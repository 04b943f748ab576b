// Bills each order. The argument names a planted bug, or one of the two sound ways.
const { Kafka, logLevel } = require("../../compat-tests/clients/node_modules/kafkajs");

const way = process.argv[2];
const transactional = ["sound-exactly-once", "commits-outside-the-transaction", "commits-the-last-offset"].includes(way);
const kafka = new Kafka({ brokers: process.env.KAFKA_BOOTSTRAP_SERVERS.split(","), logLevel: logLevel.NOTHING });
const producer = kafka.producer(transactional ? { transactionalId: "billing", maxInFlightRequests: 1, idempotent: true } : {});
const consumer = kafka.consumer({ groupId: "billing" });
const billed = new Set();
const batch = [];

const invoice = (order) => ({ topic: "invoices", messages: [{ key: order.key, value: "bill" }] });
const after = (order) => String(Number(order.offset) + 1);

async function inTransaction({ topic, partition, message }) {
  const transaction = await producer.transaction();
  await transaction.send(invoice(message));
  if (way !== "commits-outside-the-transaction") {
    const offset = way === "commits-the-last-offset" ? message.offset : after(message);
    await transaction.sendOffsets({ consumerGroupId: "billing", topics: [{ topic, partitions: [{ partition, offset }] }] });
  }
  await transaction.commit();
}

async function plainly({ topic, partition, message }) {
  if (way === "commits-first") await consumer.commitOffsets([{ topic, partition, offset: after(message) }]);
  if (way === "remembers-repeats-in-memory" && billed.has(String(message.key))) return;
  if (way === "batches-in-memory") return void batch.push(message);
  const sent = producer.send(invoice(message));
  if (way !== "does-not-await-the-send") await sent;
  billed.add(String(message.key));
}

// An error ends the process, and its supervisor starts it again.
function giveUp(error) {
  console.error(error.message);
  process.exit(1);
}

async function main() {
  await producer.connect();
  // Fences the instance before this one, and settles its transaction, before any offset is read.
  if (transactional) await (await producer.transaction()).abort();
  await consumer.subscribe({ topic: "orders", fromBeginning: true });
  consumer.on(consumer.events.CRASH, ({ payload }) => giveUp(payload.error));
  setInterval(() => batch.splice(0).forEach((order) => producer.send(invoice(order))), 200);
  await consumer.run({
    autoCommit: !transactional || way === "commits-outside-the-transaction",
    eachMessage: (order) => (transactional ? inTransaction : plainly)(order).catch(giveUp),
  });
}

main().catch(giveUp);
