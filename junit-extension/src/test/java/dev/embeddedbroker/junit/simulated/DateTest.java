package dev.embeddedbroker.junit.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A search puts the date back for a database's sake, while a Spring context lives on. */
@EmbeddedBroker(
    topics = {"in", "out"},
    skipIdleTime = true)
class DateTest {
  @Test
  void clientsKeepTheirTimersAndStampRecordsWithTheNewDate(Broker broker) throws Exception {
    try (var app = new Relay(broker.bootstrapServers(), Runnable::run)) {
      broker.group("relay").awaitStable(1);
      int rebalances = broker.group("relay").rebalances().size();
      TimeUnit.MINUTES.sleep(3);
      Simulator.resetDate();
      TimeUnit.MINUTES.sleep(1);
      assertThat(broker.group("relay").rebalances()).hasSize(rebalances);

      long sent = System.currentTimeMillis();
      broker.topic("in").send("1", "tea");
      StoredRecord record = broker.topic("out").awaitRecords(1).get(0);
      assertThat(record.timestamp()).isBetween(sent, System.currentTimeMillis());
    }
  }
}
