package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders", partitions = 3)
class QuickStartTest {
  @Test
  void recordReachesItsTopic(Broker broker, Producer<String, String> producer) {
    producer.send(new ProducerRecord<>("orders", "42", "tea"));

    List<StoredRecord> orders = broker.topic("orders").awaitRecords(1, Duration.ofMinutes(1));

    assertThat(orders).extracting(StoredRecord::valueAsString).containsExactly("tea");
    assertThat(broker.topic("orders").partitionCount()).isEqualTo(3);
  }
}
