package frozen;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** Counts each customer's visits exactly once. Every instance starts on an empty disk. */
final class Loyalty implements AutoCloseable {
  private final KafkaStreams streams;

  Loyalty(Map<String, Object> config, Path disks) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("visits")
        .groupByKey()
        .count()
        .toStream()
        .mapValues(count -> count.toString())
        .to("stamps");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            Settings.address(config),
            "application.id",
            "billing",
            "processing.guarantee",
            "exactly_once_v2",
            "num.standby.replicas",
            1,
            "state.dir",
            disks.resolve(UUID.randomUUID().toString()).toString(),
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
