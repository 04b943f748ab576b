package frozen;

import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** Brings the orders for an item together, and writes a pick for each order exactly once. */
final class Routing implements AutoCloseable {
  private final KafkaStreams streams;

  Routing(Map<String, Object> config) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("orders")
        .map((order, item) -> KeyValue.pair(item, order))
        .repartition()
        .map((item, order) -> KeyValue.pair(order, "pick " + item))
        .to("picks");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            Settings.address(config),
            "application.id",
            "billing",
            "processing.guarantee",
            "exactly_once_v2",
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class);
    streams = new KafkaStreams(builder.build(), Settings.properties(settings));
    streams.setUncaughtExceptionHandler(error -> StreamThreadExceptionResponse.REPLACE_THREAD);
    streams.start();
  }

  @Override
  public void close() {
    streams.close();
  }
}
