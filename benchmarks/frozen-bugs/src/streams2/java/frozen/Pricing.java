package frozen;

import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.GlobalKTable;

/** Keeps a price list as a global table, and bills each order exactly once. */
final class Pricing implements AutoCloseable {
  private static final int VOLUMES = 8;

  private final KafkaStreams streams;

  Pricing(Map<String, Object> config, Path volumes) {
    streams = onFreeVolume(config, volumes);
    streams.setUncaughtExceptionHandler(error -> StreamThreadExceptionResponse.REPLACE_THREAD);
    streams.start();
  }

  private static Topology topology() {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("price-changes").mapValues(price -> price.trim()).to("prices");
    GlobalKTable<String, String> prices = builder.globalTable("prices");
    builder.<String, String>stream("orders")
        .leftJoin(
            prices,
            (order, item) -> item,
            (item, price) -> item + " at " + (price == null ? "list price" : price))
        .to("invoices");
    return builder.build();
  }

  /** As in a deployment, state outlives an instance, and no two running instances share it. */
  private static KafkaStreams onFreeVolume(Map<String, Object> config, Path volumes) {
    for (int volume = 1; ; volume++) {
      Map<String, Object> settings =
          Map.of(
              "bootstrap.servers",
              Settings.address(config),
              "application.id",
              "billing",
              "processing.guarantee",
              "exactly_once_beta",
              "state.dir",
              volumes.resolve("volume-" + volume).toString(),
              "default.key.serde",
              Serdes.StringSerde.class,
              "default.value.serde",
              Serdes.StringSerde.class);
      try {
        return new KafkaStreams(topology(), Settings.properties(settings));
      } catch (StreamsException inUse) {
        if (volume == VOLUMES) {
          throw inUse;
        }
      }
    }
  }

  @Override
  public void close() {
    streams.close();
  }
}
