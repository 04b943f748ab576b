"""A group, a commit and a resume with kafka-python, which speaks old versions of the protocol."""
import sys

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import NewTopic

address, topic, group = sys.argv[1:]

KafkaAdminClient(bootstrap_servers=address).create_topics([NewTopic(topic, 1, 1)])
producer = KafkaProducer(bootstrap_servers=address, compression_type="gzip", retries=5)


def send(*values):
    for value in values:
        producer.send(topic, value.encode()).get(60)


def consume(count):
    consumer = KafkaConsumer(
        topic,
        bootstrap_servers=address,
        group_id=group,
        auto_offset_reset="earliest",
        enable_auto_commit=False,
    )
    values = [next(consumer).value.decode() for _ in range(count)]
    consumer.commit()
    committed = consumer.committed(TopicPartition(topic, 0))
    consumer.close()
    return " ".join(values), committed


send("tea", "milk")
print("read %s\ncommitted %d" % consume(2))
send("sugar")
print("resumed with", consume(1)[0])
producer.close()
