package dev.embeddedbroker.junit;

import static dev.embeddedbroker.SaslMechanism.SCRAM_SHA_512;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.kit.TypedTopic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The manual's Java blocks that stand in no example. {@link ManualTest} keeps the two alike. */
class ManualExamplesTest {
  @Test
  void builderNeedsNoFramework() {
    try (Broker broker = Broker.builder().topic("orders", 3).start();
        var producer =
            new KafkaProducer<>(
                broker.clientConfig(), new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("orders", "42", "tea"));
      broker.topic("orders").awaitRecords(1);
    }
  }

  @Test
  @EmbeddedBroker
  void waitLastsUntilTheOutboxIsEmpty(Broker broker) {
    var outbox = new ConcurrentLinkedQueue<>(List.of("tea"));
    CompletableFuture.delayedExecutor(300, MILLISECONDS).execute(outbox::clear);

    broker.idleWhen(outbox::isEmpty);
    broker.awaitIdle();

    assertThat(outbox).isEmpty();
  }

  @Test
  @EmbeddedBroker(topics = {"words", "copies"})
  void streamsCommitsWithinAWait(Broker broker) {
    var builder = new StreamsBuilder();
    builder.stream("words", Consumed.with(Serdes.String(), Serdes.String())).to("copies");
    Topology topology = builder.build();

    var config = new StreamsConfig(broker.streamsConfig("tally"));
    try (var streams = new KafkaStreams(topology, config)) {
      streams.start();
      broker.topic("words").send("42", "tea");
      broker.group("tally").awaitCaughtUp();
    }

    assertThat(broker.topic("copies").records()).hasSize(1);
  }

  @Test
  @EmbeddedBroker(topics = "orders:3")
  void ruleFailsThreeWrites(
      Broker broker, @InjectClient(config = "retry.backoff.ms=5") Producer<String, String> producer)
      throws Exception {
    Fault fault =
        broker
            .faults()
            .on(Api.PRODUCE)
            .partition("orders", 2)
            .times(3)
            .failWith(ErrorCode.NOT_ENOUGH_REPLICAS);

    producer.send(new ProducerRecord<>("orders", 2, "42", "tea")).get();

    assertEquals(3, fault.hits());
    assertThat(broker.requests())
        .filteredOn(request -> request.errors().contains(ErrorCode.NOT_ENOUGH_REPLICAS))
        .hasSize(3);
  }

  @Test
  @EmbeddedBroker(topics = "orders:3")
  void handleSends(Broker broker) {
    Topic orders = broker.topic("orders");
    orders.send("42", "tea");
    orders.send(NewRecord.of("43", "cake").withHeader("source", "shop").withPartition(1));
    orders.send(NewRecord.tombstone("42"));

    assertThat(orders.records())
        .extracting(StoredRecord::valueAsString)
        .containsExactly("tea", "cake", null);
  }

  @Test
  @EmbeddedBroker
  void typedTopicSendsAndReads(Broker broker) {
    var prices = TypedTopic.of(broker.topic("prices"), Serdes.String(), Serdes.Long());
    prices.send("tea", 250L);
    assertEquals(250L, prices.awaitValue(cents -> cents > 0));
  }

  @Test
  @EmbeddedBroker(nodes = 3, topics = "orders")
  void survivesItsLeader(Broker broker, Producer<String, String> producer) throws Exception {
    broker.topic("orders").leader(0).stop();

    producer.send(new ProducerRecord<>("orders", "tea")).get();
    broker.topic("orders").awaitRecords(1);
  }

  @Test
  @EmbeddedBroker(nodes = 3, topics = "orders")
  void writeWithOneAckIsLost(
      Broker broker, @InjectClient(config = "acks=1") Producer<String, String> producer)
      throws Exception {
    broker.node(1).pauseReplication();
    broker.node(2).pauseReplication();
    producer.send(new ProducerRecord<>("orders", "tea")).get(); // Node 0 acknowledges.
    broker.node(0).crash();
    broker.clock().advance(Duration.ofSeconds(9)); // Node 1 leads, without the order.

    assertEquals(1, broker.topic("orders").leader(0).id());
    assertEquals(Map.of(0, 0L), broker.topic("orders").endOffsets());
  }

  @Test
  @EmbeddedBroker(
      topics = "orders",
      tls = true,
      sasl = SCRAM_SHA_512,
      users = "alice=secret",
      enforceAcls = true)
  void aliceNeedsAnAcl(@InjectClient(user = "alice") Producer<String, String> alice) {
    assertThatThrownBy(() -> alice.send(new ProducerRecord<>("orders", "tea")).get())
        .hasRootCauseInstanceOf(AuthorizationException.class);
  }

  @Test
  @EmbeddedBroker(topics = "orders")
  void historySaysWhyTheGroupRebalanced(
      Broker broker, @InjectClient(config = "group.id=billing") Consumer<String, String> consumer) {
    broker.topic("orders").send("42", "tea");
    consumer.subscribe(List.of("orders"));
    assertEquals(1, consumer.poll(Run.PATIENCE).count());

    Rebalance first = broker.group("billing").rebalances().get(0);
    assertEquals(RebalanceCause.MEMBER_JOINED, first.cause());
    assertEquals(1, first.moves().size());
  }

  @Test
  @EmbeddedBroker(topics = "jobs")
  void shareGroupStartsAtTheBeginning(Broker broker, Admin admin) throws Exception {
    admin.alterShareGroupOffsets("workers", Map.of(new TopicPartition("jobs", 0), 0L)).all().get();

    assertThat(broker.group("workers").committedOffsets())
        .containsExactly(Map.entry(new PartitionId("jobs", 0), 0L));
  }

  @Nested
  class WithACompactedTopic {
    @RegisterExtension
    final EmbeddedBrokerExtension kafka =
        EmbeddedBrokerExtension.builder()
            .topic("prices", 1, Map.of("cleanup.policy", "compact"))
            .build();

    @Test
    void tombstoneGoesAfterADay(Broker broker) {
      Topic prices = broker.topic("prices"); // It has cleanup.policy=compact.
      prices.send("tea", "1");
      prices.send("tea", "2");
      prices.send("milk", null);

      prices.compact();
      assertEquals(2, prices.records().size()); // tea=2, and the tombstone
      broker.clock().advance(Duration.ofDays(1)); // delete.retention.ms passes.
      assertEquals(1, prices.records().size());
    }
  }
}
