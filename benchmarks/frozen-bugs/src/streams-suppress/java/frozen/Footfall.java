package frozen;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;

/** Counts each shop's visitors by the minute, and emits only the final count, exactly once. */
final class Footfall implements AutoCloseable {
  private final KafkaStreams streams;

  Footfall(Map<String, Object> config, Path disks) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("visitors")
        .groupByKey()
        .windowedBy(TimeWindows.of(Duration.ofMinutes(1)).grace(Duration.ZERO))
        .count(Materialized.with(Serdes.String(), Serdes.Long()))
        .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
        .toStream()
        .map((minute, count) -> KeyValue.pair(minute.key(), count.toString()))
        .to("footfall");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            Settings.address(config),
            "application.id",
            "billing",
            "processing.guarantee",
            "exactly_once",
            "state.dir",
            disks.resolve(UUID.randomUUID().toString()).toString(),
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class);
    streams = new KafkaStreams(builder.build(), Settings.properties(settings));
    streams.start();
  }

  @Override
  public void close() {
    streams.close();
  }
}
