"""The application: it writes an invoice for each order, at least once."""
from confluent_kafka import Consumer, KafkaException, Producer


def run(address, stop):
    consumer = Consumer(
        {"bootstrap.servers": address, "group.id": "billing", "auto.offset.reset": "earliest", "enable.auto.commit": False}
    )
    producer = Producer({"bootstrap.servers": address, "enable.idempotence": True})
    consumer.subscribe(["orders"])
    while not stop.is_set():
        order = consumer.poll(0.1)
        if order is None or order.error():
            continue
        errors = []
        producer.produce("invoices", key=order.key(), value=b"bill for " + order.value(), on_delivery=lambda e, _: errors.append(e))
        producer.flush()
        if errors[0]:
            raise KafkaException(errors[0])
        consumer.commit(order)
    consumer.close()
