package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Worker.Commits;
import dev.embeddedbroker.Worker.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the page says and draws. How it looks in a browser is for compat-tests. */
class ReportPageTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Broker broker = Broker.builder().topic("orders", 2).nodes(2).start();
  private final Group group = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void eachFaultHasItsOwnHitsAndSaysWhatItHit() {
    try (var producer = Clients.producer(broker, "client.id", "shop")) {
      broker.faults().on(Api.PRODUCE).delay(Duration.ofMillis(1));
      producer.send(new ProducerRecord<>("orders", 1, "a", "tea"));
      producer.flush();
      broker.faults().on(Api.PRODUCE).delay(Duration.ofMillis(1));
      producer.send(new ProducerRecord<>("orders", 0, "b", "milk"));
    }
    joinAndLeave("a");

    assertThat(broker.report().text())
        .containsPattern("1 hit. Hit 1 at [\\d.]+ s: PRODUCE from \"shop\" about orders-1")
        .containsPattern("1 hit. Hit 1 at [\\d.]+ s: PRODUCE from \"shop\" about orders-0");
    double firstRebalance = places("bar rebalance").get(0);
    assertThat(places("mark hit")).hasSize(2).allMatch(place -> place < firstRebalance);
  }

  @Test
  void timeInWhichTheGroupWasEmptyHasARowWithThePicturesFigure() {
    joinAndLeave("a");
    broker.clock().advance(Duration.ofHours(2));
    joinAndLeave("b");

    assertThat(html())
        .contains("orders-0 had no owner for 2 h")
        .containsPattern("the group was empty</td><td data-column=\"Paused\"><span[^>]*>2 h<")
        .containsOnlyOnce("the group was empty</td>");
    assertThat(broker.report().text()).contains("Then the group was empty: paused for 2 h.");
  }

  @Test
  void membersWithOneClientIdAreToldApart() {
    try (var first = new Worker(broker, "rdkafka", Protocol.EAGER, Commits.SYNC)) {
      group.awaitStable(1, PATIENCE);
      try (var second = new Worker(broker, "rdkafka", Protocol.EAGER, Commits.SYNC)) {
        group.awaitStable(2, PATIENCE);

        assertThat(html()).contains("rdkafka #1 \u2192 rdkafka #2", "rdkafka #2 joined");
        assertThat(broker.report().text()).contains("rdkafka #1 [orders-", "rdkafka #2 [orders-");
      }
    }
  }

  @Test
  void recordsShowWhatTheyHoldAndWhatIsLeftOut() {
    Topic orders = broker.topic("orders");
    orders.send(NewRecord.of("a", "null"));
    orders.send(NewRecord.of(new byte[0], null));
    orders.send(NewRecord.of(null, new byte[] {(byte) 0xff, 0x41}));
    orders.send("b", "\u00e9".repeat(2000));

    assertThat(html())
        .contains(
            "orders: 4 records in 2 partitions", ">tombstone</em>", ">no key</em>", ">empty</em>")
        .contains("2 bytes in hex:</em> <code>ff 41</code>", "<code>\u00e9\u00e9")
        .containsOnlyOnce("<code>null</code>")
        .doesNotContain("\ufffd", "Only the last");

    for (int i = 0; i < 7; i++) {
      orders.send("c", "tea");
    }
    assertThat(html()).contains("Only the last 10 records").doesNotContain("<code>null</code>");
  }

  @Test
  void crashesAndElectionsHaveAMarkOfTheirOwn() {
    joinAndLeave("a");
    broker.node(1).crash();

    assertThat(places("mark node")).isNotEmpty();
    assertThat(places("mark armed")).isEmpty();
    assertThat(html()).contains("crash or election");
  }

  private void joinAndLeave(String clientId) {
    try (var worker = new Worker(broker, clientId, Protocol.EAGER, Commits.SYNC)) {
      group.awaitStable(1, PATIENCE);
    }
  }

  private List<Double> places(String style) {
    return Pattern.compile("class=\"" + style + "\" style=\"left:([\\d.]+)%")
        .matcher(html())
        .results()
        .map(found -> Double.valueOf(found.group(1)))
        .toList();
  }

  private String html() {
    return broker.report().html();
  }
}
