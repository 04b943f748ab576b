"""A broker for each test. Run with: java -jar embedded-broker.jar run -- pytest"""
import json
import os
import urllib.error
import urllib.request

import pytest

# A proxy that is set for this machine cannot reach its loopback address.
http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(method, url, body=None):
    request = urllib.request.Request(url, json.dumps(body).encode() if body else None, method=method)
    try:
        with http.open(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        message = json.load(error)["error"]
    raise AssertionError(message)


class Broker:
    def __init__(self, **declaration):
        started = call("POST", os.environ["EMBEDDEDBROKER_CONTROL_URL"] + "/brokers", declaration)
        self.address = started["bootstrapServers"]
        self.url = started["controlUrl"]

    def get(self, path):
        return call("GET", self.url + path)

    def post(self, path, **body):
        return call("POST", self.url + path, body)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    if (yield).get_result().failed:
        item.has_failed = True


@pytest.fixture
def broker(request):
    started = Broker(name=request.node.name, topics=["orders", "invoices"])
    yield started
    # This fails the test if a fault never hit. For a test that failed, `run` prints the report and writes its page.
    call("DELETE", started.url + "?failed=" + json.dumps(hasattr(request.node, "has_failed")))
