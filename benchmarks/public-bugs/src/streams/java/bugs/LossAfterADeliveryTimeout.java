package bugs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.junit.jupiter.api.Test;

/**
 * Fails on release 4.4.0. It needs no search, so it also runs on real Kafka. The tasks of a thread
 * share a producer. When its batches time out, Streams takes only one task for corrupted, and
 * commits the others, whose output was never written. We found no public report.
 */
@EmbeddedBroker(topics = "orders:2")
class LossAfterADeliveryTimeout {
  @Test
  void commitsNothingThatItCouldNotWrite(Broker broker) throws Exception {
    try (Admin admin = Admin.create(broker.clientConfig())) {
      // Two of these tiny records do not fit, and the producer never splits a batch so finely.
      var small = new NewTopic("invoices", 1, (short) 1).configs(Map.of("max.message.bytes", "72"));
      admin.createTopics(List.of(small)).all().get();
    }
    Shop.order(broker, 0, 8);
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream("orders").map((key, order) -> KeyValue.pair(null, "x")).to("invoices");
    Properties config = new Properties();
    config.putAll(broker.streamsConfig(Shop.GROUP));
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    config.put("commit.interval.ms", 30_000);
    config.put("producer.linger.ms", 500);
    config.put("producer.request.timeout.ms", 1000);
    config.put("producer.delivery.timeout.ms", 1500);
    KafkaStreams streams = new KafkaStreams(builder.build(), config);
    streams.start();
    Shop.work(40_000);
    long committed =
        broker.group(Shop.GROUP).committedOffsets().values().stream()
            .mapToLong(offset -> offset)
            .sum();
    int written = broker.topic("invoices").records().size();
    streams.close(Duration.ZERO);
    assertTrue(
        committed <= written, committed + " records are committed, and " + written + " written");
  }
}
