package frozen;

import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;

/** Charges for each order exactly once. */
final class Charging implements AutoCloseable {
  private final KafkaStreams streams;

  Charging(Map<String, Object> config) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("orders").mapValues(item -> "1 x " + item).to("charges");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            Settings.address(config),
            "application.id",
            "billing",
            "processing.guarantee",
            "exactly_once_beta",
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class);
    streams = new KafkaStreams(builder.build(), Settings.properties(settings));
    streams.setUncaughtExceptionHandler(
        error -> StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD);
    streams.start();
  }

  @Override
  public void close() {
    streams.close();
  }
}
