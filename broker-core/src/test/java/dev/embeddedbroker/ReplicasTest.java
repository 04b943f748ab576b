package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Followers that lag and nodes that crash, as real clients meet them. */
class ReplicasTest {
  private static final Duration SESSION = Duration.ofSeconds(9);
  private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

  private Broker broker =
      Broker.builder().nodes(3).topic("orders", 1, Map.of("min.insync.replicas", 2)).start();

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void recordWithOneAckIsLostWhenItsLeaderCrashesAndTheReportSaysSo() throws Exception {
    broker.node(1).pauseReplication();
    broker.node(2).pauseReplication();
    sendWithOneAck("lost");
    broker.node(0).crash();
    assertThat(broker.topic("orders").leader(0).id()).isZero();

    broker.clock().advance(SESSION);
    assertThat(broker.topic("orders").leader(0).id()).isOne();
    broker.node(1).resumeReplication();
    broker.node(2).resumeReplication();
    broker.node(0).start();
    Clients.send(broker, "orders", "kept");

    assertThat(values()).containsExactly("kept");
    assertThat(broker.report().text())
        .contains(
            "LOST: 1 record at offsets 0 to 0 of orders-0",
            "Node 0 truncated orders-0",
            "Node 0 crashed");
  }

  @Test
  void writeWithAllAcksWaitsUntilTheFollowerCopiesItOrLeavesTheSet() throws Exception {
    try (var producer = Clients.producer(broker, "request.timeout.ms", 100_000)) {
      for (Runnable ending :
          List.<Runnable>of(
              broker.node(2)::resumeReplication,
              () -> broker.clock().advance(Duration.ofSeconds(30)))) {
        long before = broker.topic("orders").endOffsets().get(0);
        broker.node(2).pauseReplication();
        var sent = producer.send(new ProducerRecord<>("orders", "tea"));
        await().until(() -> broker.topic("orders").endOffsets().get(0) > before);
        assertThat(sent).isNotDone();
        assertThat(values()).hasSize((int) before);
        ending.run();
        assertThat(sent.get().offset()).isEqualTo(before);
      }
    }
    assertThat(partition().isr())
        .extracting(org.apache.kafka.common.Node::id)
        .containsExactly(0, 1);
  }

  @Test
  void recordWithAllAcksIsSentAgainToTheNewLeader() throws Exception {
    try (var producer = Clients.producer(broker)) {
      producer.send(new ProducerRecord<>("orders", "first")).get();
      broker.node(1).pauseReplication();
      var sent = producer.send(new ProducerRecord<>("orders", "second"));
      await().until(() -> broker.topic("orders").endOffsets().get(0) == 2);
      broker.node(0).crash();
      broker.clock().advance(SESSION);
      sent.get();
    }
    assertThat(values()).containsExactly("first", "second");
  }

  @Test
  void uncleanElectionTruncatesUnderAConsumer() {
    broker.close();
    broker =
        Broker.builder()
            .nodes(2)
            .config("unclean.leader.election.enable", true)
            .topic("orders", 1)
            .start();
    try (var consumer = Clients.consumer(broker, "auto.offset.reset", "none")) {
      broker.node(1).stop();
      Clients.send(broker, "orders", "lost");
      consumer.assign(List.of(ORDERS));
      consumer.seek(ORDERS, 0);
      assertThat(Clients.poll(consumer, 1)).containsExactly("lost");
      broker.node(0).stop();
      broker.node(1).start();
      assertThatThrownBy(() -> Clients.poll(consumer, 1))
          .isInstanceOf(LogTruncationException.class);
    }
    broker.node(0).start();
    broker.topic("orders").moveLeader(0, 0);
    assertThat(values()).isEmpty();
  }

  @Test
  void commitWaitsForItsReplicasAndIsLostWithItsCoordinator() throws Exception {
    Group billing = broker.group("billing");
    Node coordinator = billing.coordinator();
    try (Admin admin = Clients.admin(broker)) {
      admin
          .alterConsumerGroupOffsets("billing", Map.of(ORDERS, new OffsetAndMetadata(1)))
          .all()
          .get();
      IntStream.range(0, 3).forEach(node -> broker.node(node).pauseReplication());
      var commit =
          admin
              .alterConsumerGroupOffsets("billing", Map.of(ORDERS, new OffsetAndMetadata(2)))
              .all();
      await().until(() -> billing.committedOffsets().containsValue(2L));
      assertThat(commit).isNotDone();
      admin.close(Duration.ZERO);
    }
    coordinator.crash();
    broker.clock().advance(SESSION);
    assertThat(billing.committedOffsets()).containsOnly(entry(new PartitionId("orders", 0), 1L));
  }

  @Test
  void nodeWithAnEmptyDiskCopiesAgainUnlessItWasTheOnlyReplica() throws Exception {
    try (Admin admin = Clients.admin(broker)) {
      admin.createTopics(List.of(new NewTopic("lone", Map.of(0, List.of(0))))).all().get();
    }
    Clients.send(broker, "orders", "kept");
    Clients.send(broker, "lone", "lost");
    assertThatIllegalStateException().isThrownBy(broker.node(0)::startWithEmptyDisk);
    broker.node(0).crash();
    broker.node(0).startWithEmptyDisk();
    broker.topic("orders").moveLeader(0, 0);
    assertThat(values()).containsExactly("kept");
    assertThat(broker.topic("lone").endOffsets()).containsOnly(entry(0, 0L));
  }

  @Test
  void stopWithNoControlledShutdownIsACrash() {
    broker.close();
    broker =
        Broker.builder()
            .nodes(2)
            .config("controlled.shutdown.enable", false)
            .topic("orders", 1)
            .start();
    broker.node(0).stop();
    assertThat(broker.topic("orders").leader(0).isRunning()).isFalse();
    broker.reset();
    assertThat(broker.topic("orders").leader(0).isRunning()).isTrue();
  }

  @Test
  void consumerFetchesFromTheFollowerInItsRack() {
    broker.close();
    broker =
        Broker.builder()
            .nodes(3)
            .topic("orders", 1)
            .config(
                "replica.selector.class",
                "org.apache.kafka.common.replica.RackAwareReplicaSelector")
            .config("broker.rack", "a")
            .nodeConfig(2, "broker.rack", "b")
            .start();
    Clients.send(broker, "orders", "tea");
    broker.faults().on(Api.FETCH).node(2).delay(Duration.ZERO);
    try (var consumer = Clients.consumer(broker, "client.rack", "b")) {
      consumer.assign(List.of(ORDERS));
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
    }
  }

  @Test
  void reassignmentToAPausedNodeWaitsForIt() throws Exception {
    try (Admin admin = Clients.admin(broker)) {
      admin.createTopics(List.of(new NewTopic("lone", Map.of(0, List.of(0))))).all().get();
      Clients.send(broker, "lone", "tea");
      broker.node(1).pauseReplication();
      admin
          .alterPartitionReassignments(
              Map.of(
                  new TopicPartition("lone", 0),
                  Optional.of(new NewPartitionReassignment(List.of(1)))))
          .all()
          .get();
      assertThat(admin.listPartitionReassignments().reassignments().get()).hasSize(1);
      broker.node(1).resumeReplication();
      assertThat(admin.listPartitionReassignments().reassignments().get()).isEmpty();
    }
    assertThat(broker.topic("lone").leader(0).id()).isOne();
    assertThat(broker.topic("lone").records()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void groupCarriesOnWhenItsLeaderAndCoordinatorMove(Worker.Protocol protocol) {
    try (var worker = new Worker(broker, "a", protocol, Worker.Commits.SYNC)) {
      Group billing = broker.group("billing");
      billing.awaitStable(1);
      int next = (billing.coordinator().id() + 1) % 3;
      billing.moveCoordinator(next);
      broker.topic("orders").moveLeader(0, 2);
      Clients.send(broker, "orders", "tea");
      billing.awaitCaughtUp();
      assertThat(worker.processed).containsExactly("tea");
      assertThat(billing.coordinator().id()).isEqualTo(next);
    }
  }

  private void sendWithOneAck(String value) throws Exception {
    try (var producer = Clients.producer(broker, "acks", "1")) {
      producer.send(new ProducerRecord<>("orders", value)).get();
    }
  }

  private TopicPartitionInfo partition() throws Exception {
    try (Admin admin = Clients.admin(broker)) {
      return admin
          .describeTopics(List.of("orders"))
          .allTopicNames()
          .get()
          .get("orders")
          .partitions()
          .get(0);
    }
  }

  private List<String> values() {
    return broker.topic("orders").records().stream().map(StoredRecord::valueAsString).toList();
  }
}
