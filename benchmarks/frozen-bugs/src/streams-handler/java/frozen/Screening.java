package frozen;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;

/** Passes each order on after a fraud check, and replaces a thread that fails. */
final class Screening implements AutoCloseable {
  private final KafkaStreams streams;

  Screening(Map<String, Object> config, Path disks, Runnable fraudCheck) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("orders").peek((id, order) -> fraudCheck.run()).to("screened");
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
    streams.setUncaughtExceptionHandler(
        error -> StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD);
    streams.start();
  }

  @Override
  public void close() {
    streams.close();
  }
}
