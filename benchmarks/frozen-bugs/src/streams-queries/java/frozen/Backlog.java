package frozen;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;

/** Keeps a table of checked orders, and queries it every few seconds to report what is new. */
final class Backlog implements AutoCloseable {
  private final KafkaStreams streams;
  private final Producer<String, String> producer;
  private final ScheduledExecutorService reporter = Executors.newSingleThreadScheduledExecutor();
  private final Map<String, String> reported = new HashMap<>();

  Backlog(Map<String, Object> config, Path disks, Runnable stockCheck) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("orders")
        .peek((id, order) -> stockCheck.run())
        .toTable(Materialized.as("backlog"));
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
    var writing = new HashMap<>(Settings.producer(config));
    writing.put("acks", "all");
    producer = new KafkaProducer<>(writing, new StringSerializer(), new StringSerializer());
    reporter.scheduleWithFixedDelay(this::report, 5, 5, TimeUnit.SECONDS);
  }

  private void report() {
    try (var orders = table().all()) {
      while (orders.hasNext()) {
        KeyValue<String, String> order = orders.next();
        if (!order.value.equals(reported.get(order.key))) {
          producer.send(new ProducerRecord<>("reports", order.key, order.value)).get();
          reported.put(order.key, order.value);
        }
      }
    } catch (ExecutionException | RuntimeException e) {
      // The table cannot be queried during a rebalance.
      System.err.println("Reporting later after " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private ReadOnlyKeyValueStore<String, String> table() {
    return streams.store(
        StoreQueryParameters.fromNameAndType("backlog", QueryableStoreTypes.keyValueStore()));
  }

  @Override
  public void close() throws InterruptedException {
    reporter.shutdown();
    reporter.awaitTermination(5, TimeUnit.MINUTES);
    producer.close();
    streams.close();
  }
}
