package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class StreamsTest {
  @FaultTest
  void billsAtLeastOnce(Broker broker) {
    Shop.order(broker, 0, 8);
    StreamsBuilder builder = new StreamsBuilder();
    builder.<byte[], byte[]>stream("orders", Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
        .to("invoices", Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
    try (var app =
        broker.application(
            address -> {
              KafkaStreams streams =
                  new KafkaStreams(
                      builder.build(), new StreamsConfig(broker.streamsConfig(Shop.GROUP)));
              streams.start();
              return streams;
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }
}
