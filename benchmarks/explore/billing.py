"""Bills each order. The argument names a planted bug, or one of the two sound ways."""
import os
import sys

from confluent_kafka import Consumer, Producer, TopicPartition

way = sys.argv[1]
transactional = way in ("sound-exactly-once", "commits-outside-the-transaction", "commits-the-last-offset")
address = {"bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"]}
producer = Producer({**address, **({"transactional.id": "billing"} if transactional else {})})
consumer = Consumer(
    {**address, "group.id": "billing", "auto.offset.reset": "earliest", "enable.auto.commit": way == "commits-automatically"}
)
billed = set()


def fail_on(error, _invoice):
    if error:
        sys.exit(str(error))


def bill(order):
    producer.produce("invoices", key=order.key(), value="bill", on_delivery=fail_on)


def in_transaction(order):
    producer.begin_transaction()
    bill(order)
    if way != "commits-outside-the-transaction":
        offset = order.offset() + (way != "commits-the-last-offset")
        position = TopicPartition(order.topic(), order.partition(), offset)
        producer.send_offsets_to_transaction([position], consumer.consumer_group_metadata())
    producer.commit_transaction()
    if way == "commits-outside-the-transaction":
        consumer.commit(order, asynchronous=False)


def plainly(order):
    if way == "commits-first":
        consumer.commit(order, asynchronous=False)
    if way != "remembers-repeats-in-memory" or order.key() not in billed:
        bill(order)
        billed.add(order.key())
    if way not in ("commits-without-flush", "commits-automatically"):
        producer.flush()
    if way not in ("commits-first", "commits-automatically"):
        consumer.commit(order, asynchronous=False)


if transactional:
    producer.init_transactions()
consumer.subscribe(["orders"])
# An error ends the process, and its supervisor starts it again.
while True:
    record = consumer.poll(0.1)
    if record is not None and not record.error():
        (in_transaction if transactional else plainly)(record)
