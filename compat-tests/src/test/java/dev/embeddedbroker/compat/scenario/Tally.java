package dev.embeddedbroker.compat.scenario;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyQueryMetadata;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/**
 * One instance of a Streams application under the streams protocol. It counts the words in "words".
 */
final class Tally implements AutoCloseable {
  /** A word on which the instance fails, and asks the whole application to stop. */
  static final String POISON = "poison";

  private static final String STORE = "counts";

  /** Every word that it has read, once for each time. */
  final List<String> seen = new CopyOnWriteArrayList<>();

  final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final KafkaStreams streams;

  /**
   * The name is its client id, and the host that it advertises for queries and never listens on.
   */
  Tally(Scene scene, String name, Path state, Object... settings) {
    Map<String, Object> config = scene.config(settings);
    config.putAll(
        Map.of(
            "application.id",
            scene.name("tally"),
            "group.protocol",
            "streams",
            "client.id",
            name,
            "application.server",
            name + ".invalid:80",
            "state.dir",
            state.resolve(name).toString(),
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class,
            "dsl.store.suppliers.class",
            BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class));
    config.putAll(
        Map.of(
            "commit.interval.ms",
            50,
            "poll.ms",
            20,
            "retry.backoff.ms",
            10,
            "fetch.max.wait.ms",
            50));
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> words = builder.stream(scene.name("words"));
    words
        .peek((key, word) -> read(word))
        .groupBy((key, word) -> word)
        .count(Materialized.as(STORE));
    streams = new KafkaStreams(builder.build(), new StreamsConfig(config));
    streams.setUncaughtExceptionHandler(
        failure -> {
          failures.add(failure);
          return StreamThreadExceptionResponse.SHUTDOWN_APPLICATION;
        });
    scene.closing(this);
    streams.start();
  }

  static String repartitionTopic(Scene scene) {
    return scene.name("tally") + "-" + STORE + "-repartition";
  }

  static void deleteInternalTopics(Scene scene) {
    var names =
        Scene.get(scene.admin().listTopics().names()).stream()
            .filter(name -> name.startsWith(scene.name("tally")))
            .toList();
    Scene.get(scene.admin().deleteTopics(names).all());
  }

  /** The count in its own store, active or standby; 0 while it has none. */
  long count(String word) {
    try {
      Long count =
          streams
              .store(
                  StoreQueryParameters.fromNameAndType(
                          STORE, QueryableStoreTypes.<String, Long>keyValueStore())
                      .enableStaleStores())
              .get(word);
      return count == null ? 0 : count;
    } catch (InvalidStateStoreException moving) {
      return 0;
    }
  }

  /** The hosts that it would send a query to, the active one first. */
  List<String> hostsOf(String word) {
    KeyQueryMetadata hosts = streams.queryMetadataForKey(STORE, word, new StringSerializer());
    return hosts == null
        ? List.of()
        : Stream.concat(Stream.of(hosts.activeHost()), hosts.standbyHosts().stream())
            .map(host -> host.host())
            .toList();
  }

  boolean hasFailed() {
    return streams.state() == KafkaStreams.State.ERROR;
  }

  @Override
  public void close() {
    streams.close(Scene.PATIENCE);
  }

  private void read(String word) {
    if (word.equals(POISON)) {
      throw new IllegalStateException("Planned crash");
    }
    seen.add(word);
  }
}
