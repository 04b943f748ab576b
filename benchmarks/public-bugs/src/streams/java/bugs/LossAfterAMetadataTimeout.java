package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.junit.jupiter.api.Test;

/**
 * Fails on release 4.4.0, and also runs on real Kafka. A search met it as "cut-off:61s after
 * read:orders#1". When one task's send times out for lack of metadata, the error is thrown at the
 * next task that sends. Only the first task starts over, so the other's record is never written. We
 * found no public report.
 */
@EmbeddedBroker(topics = "orders:2", config = "auto.create.topics.enable=false")
class LossAfterAMetadataTimeout {
  @Test
  void writesEachRecordOnceItsTopicIsThere(Broker broker) throws Exception {
    // The first task has no second record, at which it would meet its own error.
    for (int number = 0; number < 4; number++) {
      NewRecord order = NewRecord.of("order-" + number, "tea");
      broker.topic("orders").send(order.withPartition(Math.min(number, 1)));
    }
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream("orders").to("invoices");
    Properties config = new Properties();
    config.putAll(broker.streamsConfig(Shop.GROUP));
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    config.put("producer.max.block.ms", 10_000);
    try (KafkaStreams streams = new KafkaStreams(builder.build(), config);
        Admin admin = Admin.create(broker.clientConfig())) {
      streams.start();
      broker.group(Shop.GROUP).awaitStable(1);
      // Between the first time-out and the second.
      Shop.work(15_000);
      admin.createTopics(List.of(new NewTopic("invoices", 1, (short) 1))).all().get();
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }
}
