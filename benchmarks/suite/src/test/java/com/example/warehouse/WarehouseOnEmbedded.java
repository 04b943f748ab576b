package com.example.warehouse;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.Map;

@EmbeddedBroker(
    topics = {"movements", "levels", "rejects"},
    partitions = 3)
class WarehouseOnEmbedded extends WarehouseSuite {
  private Broker broker;

  @Override
  Map<String, Object> connect() {
    return broker.clientConfig();
  }
}
