package dev.embeddedbroker.compat.scenario;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;

/**
 * A Streams application. It repartitions orders ("customer:amount") by customer, joins each with
 * its customer's region, and sums the amounts by region.
 */
final class RegionTotals implements AutoCloseable {
  private static final String STORE = "totals";

  private final AtomicLong restored = new AtomicLong();
  private final AtomicInteger updatesUntilCrash = new AtomicInteger();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final KafkaStreams streams;

  RegionTotals(Scene scene, String groupProtocol, Path stateDirectory) {
    Map<String, Object> config =
        scene.config(
            "application.id",
            scene.name("app"),
            "group.protocol",
            groupProtocol,
            "processing.guarantee",
            "exactly_once_v2",
            "transaction.timeout.ms",
            120_000,
            "state.dir",
            stateDirectory.toString(),
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class,
            "dsl.store.suppliers.class",
            BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class,
            // With no cache, each order gives exactly one update.
            "statestore.cache.max.bytes",
            0,
            "commit.interval.ms",
            50,
            "poll.ms",
            20,
            "retry.backoff.ms",
            10,
            "fetch.max.wait.ms",
            50);
    // A crashed instance stays in its group, so a dynamic successor would wait out its session.
    config.put("group.instance.id", "totals");
    streams = new KafkaStreams(topology(scene), new StreamsConfig(config));
    streams.setGlobalStateRestoreListener(new Restores());
    streams.setUncaughtExceptionHandler(
        failure -> {
          failures.add(failure);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
  }

  RegionTotals start() {
    streams.start();
    return this;
  }

  /** Kills the application in an open transaction, just after it has sent that update. */
  RegionTotals crashingAtUpdate(int number) {
    updatesUntilCrash.set(number);
    return this;
  }

  /** How many records of the totals' changelog it has read back. */
  long restored() {
    return restored.get();
  }

  boolean hasCrashed() {
    return streams.state() == KafkaStreams.State.ERROR;
  }

  List<Throwable> failures() {
    return failures;
  }

  @Override
  public void close() {
    streams.close(Scene.PATIENCE);
  }

  private Topology topology(Scene scene) {
    StreamsBuilder builder = new StreamsBuilder();
    KTable<String, String> regions = builder.table(scene.name("customers"));
    KStream<String, String> totals =
        builder.<String, String>stream(scene.name("orders"))
            .selectKey((id, order) -> order.split(":", 2)[0])
            .join(regions, (order, region) -> region + ":" + order.split(":", 2)[1])
            .selectKey((customer, sale) -> sale.split(":", 2)[0])
            .mapValues(sale -> sale.split(":", 2)[1])
            .groupByKey()
            .reduce(
                (sum, amount) -> Long.toString(Long.parseLong(sum) + Long.parseLong(amount)),
                Materialized.as(STORE))
            .toStream();
    totals.to(scene.name("totals"));
    totals.foreach(
        (region, total) -> {
          if (updatesUntilCrash.decrementAndGet() == 0) {
            throw new IllegalStateException("Planned crash");
          }
        });
    return builder.build();
  }

  private final class Restores implements StateRestoreListener {
    @Override
    public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long offset, long count) {
      if (store.equals(STORE)) {
        restored.addAndGet(count);
      }
    }

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long count) {}
  }
}
