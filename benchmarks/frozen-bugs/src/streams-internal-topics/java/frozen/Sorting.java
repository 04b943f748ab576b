package frozen;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/** Spreads the orders over partitions by their id, and makes a parcel of each. */
final class Sorting implements AutoCloseable {
  private final KafkaStreams streams;

  Sorting(Map<String, Object> config, Path disks) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("orders")
        .repartition()
        .mapValues(item -> "parcel of " + item)
        .to("parcels");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            Settings.address(config),
            "application.id",
            "billing",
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
