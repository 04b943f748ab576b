package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class ApplicationTest {
  private final List<KafkaProducer<String, String>> instances = new ArrayList<>();

  @Test
  void crashCutsAnInstanceOffAndRestartEndsItsTransaction() throws Exception {
    try (Broker broker = Broker.builder().topic("out", 1).start();
        Application app = broker.application(this::start)) {
      write("lost");
      app.crash();
      assertThat(broker.topic("out").includingUncommitted().records()).hasSize(1);
      app.restart();
      write("kept");
      instances.get(1).commitTransaction();
      assertThat(broker.topic("out").awaitRecords(1))
          .extracting(StoredRecord::valueAsString)
          .containsExactly("kept");
    }
  }

  @Test
  void eachInstanceHasItsOwnAddressAndIsClosedWithTheBroker() {
    List<String> events = new ArrayList<>();
    Set<Object> addresses = new HashSet<>();
    Application app;
    try (Broker broker = Broker.builder().start()) {
      addresses.add(broker.bootstrapServers());
      app =
          broker.application(
              config -> {
                events.add("start");
                addresses.add(config.get("bootstrap.servers"));
                assertThat(broker.bootstrapServers()).isEqualTo(config.get("bootstrap.servers"));
                return () -> events.add("close");
              });
      app.restart();
    }
    assertThat(events).containsExactly("start", "close", "start", "close");
    assertThat(addresses).hasSizeGreaterThan(1);
    assertThatThrownBy(app::restart).hasMessageContaining("closed");
  }

  private AutoCloseable start(Map<String, Object> address) {
    Map<String, Object> config = new HashMap<>(address);
    config.put("transactional.id", "instance-" + instances.size());
    var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    producer.initTransactions();
    instances.add(producer);
    return () -> producer.close(Duration.ZERO);
  }

  private void write(String value) throws Exception {
    var producer = instances.get(instances.size() - 1);
    producer.beginTransaction();
    producer.send(new ProducerRecord<>("out", value)).get();
  }
}
