import threading

import pytest

import billing


@pytest.fixture(autouse=True)
def application(broker):
    stop = threading.Event()
    thread = threading.Thread(target=billing.run, args=(broker.address, stop))
    thread.start()
    yield
    stop.set()
    thread.join()


def test_bills_an_order(broker):
    broker.post("/topics/orders/records", key="42", value="tea")

    assert [each["value"] for each in broker.post("/topics/invoices/await")] == ["bill for tea"]


def test_bills_once_when_an_acknowledgement_is_lost(broker):
    broker.post("/faults/lose-next-acknowledgement", topic="invoices")
    broker.post("/topics/orders/records", key="42", value="tea")

    broker.post("/await-idle")
    assert len(broker.get("/topics/invoices/records")) == 1
