package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EmbeddedBroker
class StreamsScenario {
  private static final List<String> REGIONS = List.of("north", "south", "east");
  private static final int CUSTOMERS = 7;
  private static final int ORDERS = 120;
  private static final int CRASH = 90;

  @ParameterizedTest
  @ValueSource(strings = {"classic", "streams"})
  void totalsAreExactAfterACrashAndARestore(
      String groupProtocol, Broker broker, @TempDir Path state) throws Exception {
    try (Scene scene = new Scene(broker)) {
      scene.closing(() -> deleteInternalTopics(scene));
      String customers = scene.topic("customers", 2, "cleanup.policy", "compact");
      String orders = scene.topic("orders", 2);
      var totals = scene.consumer("isolation.level", "read_committed");
      totals.assign(List.of(new TopicPartition(scene.topic("totals", 1), 0)));
      var shop = scene.producer("transactional.id", scene.name("shop"), "retry.backoff.ms", 10);
      shop.initTransactions();
      shop.beginTransaction();
      for (int customer = 0; customer < CUSTOMERS; customer++) {
        // Stamped before every order, so that the join finds each customer.
        shop.send(
            new ProducerRecord<>(
                customers,
                null,
                System.currentTimeMillis() - 60_000,
                "c" + customer,
                regionOf(customer)));
      }
      shop.commitTransaction();
      List<ConsumerRecord<String, String>> updates = new ArrayList<>();

      order(shop, orders, 0, ORDERS / 2);
      try (var first = new RegionTotals(scene, groupProtocol, state.resolve("first"))) {
        first.crashingAtUpdate(CRASH).start();
        updates.addAll(Scene.poll(totals, ORDERS / 2));
        order(shop, orders, ORDERS / 2, ORDERS);
        Scene.waitUntil(first::hasCrashed);
        assertThat(first.failures())
            .singleElement()
            .satisfies(failure -> assertThat(failure).hasRootCauseMessage("Planned crash"));
      }
      try (var second = new RegionTotals(scene, groupProtocol, state.resolve("second"))) {
        second.start();
        updates.addAll(Scene.poll(totals, ORDERS - updates.size()));
        assertThat(second.restored()).isBetween(ORDERS / 2L, CRASH - 1L);
        assertThat(second.failures()).isEmpty();
      }

      assertThat(updates).hasSize(ORDERS);
      assertThat(broker.topic(scene.name("totals")).records()).hasSize(ORDERS);
      Map<String, Integer> latest = new HashMap<>();
      updates.forEach(update -> latest.put(update.key(), Integer.parseInt(update.value())));
      assertThat(latest)
          .isEqualTo(
              IntStream.range(0, ORDERS)
                  .boxed()
                  .collect(
                      Collectors.toMap(n -> regionOf(n % CUSTOMERS), n -> n + 1, Integer::sum)));
    }
  }

  /** Order n is worth n + 1. An aborted one goes first, which must not count. */
  private static void order(KafkaProducer<String, String> shop, String topic, int from, int until) {
    shop.beginTransaction();
    get(shop.send(new ProducerRecord<>(topic, "cancelled", "c0:1000000")));
    shop.abortTransaction();
    shop.beginTransaction();
    for (int n = from; n < until; n++) {
      shop.send(new ProducerRecord<>(topic, "o" + n, "c" + n % CUSTOMERS + ":" + (n + 1)));
    }
    shop.commitTransaction();
  }

  private static String regionOf(int customer) {
    return REGIONS.get(customer % REGIONS.size());
  }

  private static void deleteInternalTopics(Scene scene) {
    var names =
        get(scene.admin().listTopics().names()).stream()
            .filter(name -> name.startsWith(scene.name("app")))
            .toList();
    get(scene.admin().deleteTopics(names).all());
  }
}
