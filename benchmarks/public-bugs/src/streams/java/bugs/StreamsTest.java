package bugs;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class StreamsTest {
  @FaultTest
  void billsAtLeastOnce(Broker broker) {
    Shop.order(broker, 0, 8);
    try (var app = start(broker, builder -> builder.stream("orders").to("invoices"))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @FaultTest
  void billsEachChangeOfATable(Broker broker) {
    Shop.order(broker, 0, 8);
    try (var app =
        start(
            broker,
            builder ->
                builder
                    .table(
                        "orders",
                        Materialized.as(Stores.inMemoryKeyValueStore("open")).withCachingDisabled())
                    .toStream()
                    .peek((key, order) -> broker.step("price"))
                    .to("invoices"))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  private static Application start(Broker broker, Consumer<StreamsBuilder> topology) {
    return broker.application(address -> startStreams(broker, topology));
  }

  static KafkaStreams startStreams(Broker broker, Consumer<StreamsBuilder> topology) {
    StreamsBuilder builder = new StreamsBuilder();
    topology.accept(builder);
    Properties config = new Properties();
    config.putAll(broker.streamsConfig(Shop.GROUP));
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    KafkaStreams streams = new KafkaStreams(builder.build(), config);
    streams.start();
    return streams;
  }
}
