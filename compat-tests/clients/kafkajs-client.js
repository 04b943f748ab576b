// Transactions, a group, a commit and a resume with KafkaJS.
const { CompressionTypes, Kafka, logLevel } = require('kafkajs');

const [address, topic, groupId] = process.argv.slice(2);
const kafka = new Kafka({ brokers: [address], logLevel: logLevel.NOTHING });

async function transact(producer, value, end) {
  const transaction = await producer.transaction();
  await transaction.send({ topic, compression: CompressionTypes.GZIP, messages: [{ value }] });
  await transaction[end]();
}

async function consume(count) {
  const consumer = kafka.consumer({ groupId, maxWaitTimeInMs: 100 });
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  const messages = [];
  await new Promise((resolve, reject) => {
    const eachMessage = async ({ message }) => {
      if (messages.push(message) === count) resolve();
    };
    consumer.run({ autoCommit: false, eachMessage }).catch(reject);
  });
  const offset = String(Number(messages[count - 1].offset) + 1);
  await consumer.commitOffsets([{ topic, partition: 0, offset }]);
  await consumer.disconnect();
  return messages.map((message) => message.value.toString()).join(' ');
}

async function main() {
  const admin = kafka.admin();
  await admin.connect();
  await admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false });
  const producer = kafka.producer({ transactionalId: groupId, idempotent: true, maxInFlightRequests: 1 });
  await producer.connect();

  await transact(producer, 'aborted', 'abort');
  await transact(producer, 'tea', 'commit');
  await transact(producer, 'milk', 'commit');
  console.log('read', await consume(2));
  const [{ partitions }] = await admin.fetchOffsets({ groupId, topics: [topic] });
  console.log('committed', partitions[0].offset);
  await transact(producer, 'sugar', 'commit');
  console.log('resumed with', await consume(1));

  await producer.disconnect();
  await admin.disconnect();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
