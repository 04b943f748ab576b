"""Transactions, a group, a commit and a resume with confluent-kafka (librdkafka)."""
import sys

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

address, topic, group = sys.argv[1:]
servers = {"bootstrap.servers": address}

admin = AdminClient(servers)
admin.create_topics([NewTopic(topic, 1, 1)])[topic].result()
producer = Producer({**servers, "transactional.id": group, "compression.type": "lz4"})
producer.init_transactions(60)


def transact(values, end):
    producer.begin_transaction()
    for value in values:
        producer.produce(topic, value)
    producer.flush()
    end(60)


def consume(count):
    consumer = Consumer(
        {**servers, "group.id": group, "auto.offset.reset": "earliest", "enable.auto.commit": False}
    )
    consumer.subscribe([topic])
    messages = consumer.consume(count, 60)
    for message in messages:
        if message.error():
            raise KafkaException(message.error())
    consumer.commit(messages[-1], asynchronous=False)
    committed = consumer.committed([TopicPartition(topic, 0)])[0].offset
    consumer.close()
    return " ".join(message.value().decode() for message in messages), committed


transact(["aborted"], producer.abort_transaction)
transact(["tea"], producer.commit_transaction)
transact(["milk"], producer.commit_transaction)
print("read %s\ncommitted %d" % consume(2))
transact(["sugar"], producer.commit_transaction)
print("resumed with", consume(1)[0])
