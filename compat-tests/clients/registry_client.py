"""Confluent's serializers in all three formats: `write` sends a record in each, and `read` prints all."""
import json
import os
import sys

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.error import SchemaRegistryError
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, timestamp_pb2

address = {"bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"]}
registry = SchemaRegistryClient({"url": os.environ["SCHEMA_REGISTRY_URL"]})


def avro(*more):
    return json.dumps({"type": "record", "name": "Order", "fields": [{"name": "item", "type": "string"}, *more]})


def order_class():
    """As protoc would make it, from a file that imports one of its own and one of Google's."""
    money = descriptor_pb2.FileDescriptorProto(name="shop/money.proto", package="shop", syntax="proto3")
    money.message_type.add(name="Money").field.add(name="cents", number=1, type="TYPE_INT64")
    order = descriptor_pb2.FileDescriptorProto(
        name="shop/order.proto", package="shop", syntax="proto3", dependency=[money.name, timestamp_pb2.DESCRIPTOR.name]
    )
    fields = order.message_type.add(name="Order").field
    fields.add(name="item", number=1, type="TYPE_STRING")
    fields.add(name="price", number=2, type="TYPE_MESSAGE", type_name=".shop.Money")
    fields.add(name="at", number=3, type="TYPE_MESSAGE", type_name=".google.protobuf.Timestamp")
    pool = descriptor_pool.Default()
    pool.Add(money)
    pool.Add(order)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.Order"))


def context(topic):
    return SerializationContext(topic, MessageField.VALUE)


def write():
    schema = json.dumps({"title": "Order", "type": "object", "properties": {"item": {"type": "string"}}})
    producer = Producer(address)
    for topic, serializer, order in [
        ("avro", AvroSerializer(registry, avro()), {"item": "tea"}),
        ("json", JSONSerializer(schema, registry), {"item": "tea"}),
        ("protobuf", ProtobufSerializer(Order, registry), Order(item="tea", price={"cents": 250})),
    ]:
        producer.produce(topic, serializer(order, context(topic)))
    producer.flush()
    try:
        AvroSerializer(registry, avro({"name": "n", "type": "int"}))({"item": "tea", "n": 1}, context("avro"))
    except SchemaRegistryError as refusal:
        print("refused", refusal.error_code)


def read():
    consumer = Consumer({**address, "group.id": "python"})
    for topic, deserializer, item in [
        ("avro", AvroDeserializer(registry), lambda order: order["item"]),
        ("json", JSONDeserializer(None, schema_registry_client=registry), lambda order: order["item"]),
        ("protobuf", ProtobufDeserializer(Order, schema_registry_client=registry), lambda order: order.item),
    ]:
        consumer.assign([TopicPartition(topic, 0, 0)])
        print("python", topic, *(item(deserializer(each.value(), context(topic))) for each in consumer.consume(2, 60)))
    consumer.close()


Order = order_class()
{"write": write, "read": read}[sys.argv[1]]()
