package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.InvalidRecordStateException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The clock, faults and controls, with real share consumers. */
class ShareGroupsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final PartitionId JOBS = new PartitionId("jobs", 0);

  private final Deque<KafkaShareConsumer<String, String>> consumers = new ArrayDeque<>();
  private Broker broker;
  private Group group;

  @BeforeEach
  void start() throws Exception {
    start(Broker.builder().topic("jobs", 1));
  }

  @AfterEach
  void stop() {
    consumers.forEach(consumer -> consumer.close(Duration.ZERO));
    broker.close();
  }

  @Test
  void jumpOfTheClockEndsALockOnceAndSparesTheMembers() {
    Clients.send(broker, "jobs", "a");
    assertThat(next(consumer())).containsExactly("a x1");
    var other = consumer();
    pollUntil(other, () -> group.members().size() == 2);
    broker.clock().advance(Duration.ofMinutes(10));
    assertThat(next(other)).containsExactly("a x2");
    assertThat(other.commitSync().values()).containsExactly(Optional.empty());
    assertThat(group.members()).hasSize(2);
    assertThat(group.committedOffsets()).containsExactly(Map.entry(JOBS, 1L));
  }

  @Test
  void groupThatStartsAtTheEndGetsARecordSentStraightAfterAwaitStable() {
    broker.close();
    broker = Broker.builder().topic("jobs", 1).start();
    broker.faults().on(Api.SHARE_FETCH).times(1).delay(Duration.ofMillis(200));
    var consumer = consumer();
    var received = CompletableFuture.supplyAsync(() -> next(consumer));

    broker.group("g").awaitStable(1);
    broker.topic("jobs").send("k", "a");

    assertThat(received.join()).containsExactly("a x1");
  }

  @Test
  void closeDoesNotWaitOutAParkedFetch() {
    var consumer = consumer("fetch.max.wait.ms", 600_000, "request.timeout.ms", 700_000);
    Clients.send(broker, "jobs", "a");
    next(consumer);
    pollUntil(consumer, () -> group.lag() == 0);
    org.junit.jupiter.api.Assertions.assertTimeoutPreemptively(
        PATIENCE, () -> consumer.close(Duration.ofMinutes(20)));
    assertThat(group.members()).isEmpty();
  }

  @Test
  void acknowledgementStraightAfterARestartFailsAsOnKafka() {
    var consumer = consumer();
    Clients.send(broker, "jobs", "a");
    next(consumer);

    broker.node(0).stop();
    broker.node(0).start();

    assertThat(consumer.commitSync().values())
        .singleElement()
        .satisfies(error -> assertThat(error).containsInstanceOf(NetworkException.class));
    assertThat(next(consumer)).singleElement().asString().startsWith("a x");
  }

  @Test
  void failedCommitLeavesTheRecordLocked() {
    var consumer = consumer();
    Clients.send(broker, "jobs", "a");
    next(consumer);
    broker.faults().failNextCommit("g");
    assertThat(consumer.commitSync().values())
        .singleElement()
        .satisfies(error -> assertThat(error).containsInstanceOf(UnknownServerException.class));
    assertThat(group.lag()).isOne();
    broker.clock().advance(Duration.ofSeconds(30));
    assertThat(next(consumer)).containsExactly("a x2");
  }

  @Test
  void failedCommitAlsoHitsAcknowledgementsThatRideOnAFetch() {
    var consumer = consumer();
    List<Exception> errors = new ArrayList<>();
    consumer.setAcknowledgementCommitCallback((offsets, error) -> errors.add(error));
    broker.faults().failNextCommit("g");
    Clients.send(broker, "jobs", "a");
    next(consumer);
    pollUntil(consumer, () -> !errors.isEmpty());
    assertThat(errors).singleElement().isInstanceOf(UnknownServerException.class);
    assertThat(group.lag()).isOne();
  }

  @Test
  void rebalanceBeforeTheCommitRedelivers() {
    var consumer = consumer();
    group.rebalanceBeforeNextCommit();
    Clients.send(broker, "jobs", "a");
    assertThat(next(consumer)).containsExactly("a x1");
    assertThat(consumer.commitSync().values())
        .singleElement()
        .satisfies(
            error -> assertThat(error).containsInstanceOf(InvalidRecordStateException.class));
    assertThat(next(consumer)).containsExactly("a x2");
  }

  @Test
  void failedFetchLocksNothing() {
    Clients.send(broker, "jobs", "a");
    Fault fault =
        broker
            .faults()
            .on(Api.SHARE_FETCH)
            .group("g")
            .partition("jobs", 0)
            .times(2)
            .failWith(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    assertThat(next(consumer())).containsExactly("a x1");
    assertThat(fault.hits()).isEqualTo(2);
  }

  @Test
  void consumerOpensANewSessionWhenItsOwnIsLost() {
    var consumer = consumer();
    Fault fault = broker.faults().on(Api.SHARE_FETCH).failWith(ErrorCode.SHARE_SESSION_NOT_FOUND);
    pollUntil(consumer, () -> fault.hits() == 1);
    Clients.send(broker, "jobs", "a");
    assertThat(next(consumer)).containsExactly("a x1");
  }

  @Test
  void acknowledgementFailsWithTheChosenError() {
    var consumer = consumer();
    Clients.send(broker, "jobs", "a");
    next(consumer);
    broker
        .faults()
        .on(Api.SHARE_ACKNOWLEDGE)
        .topic("jobs")
        .failWith(ErrorCode.INVALID_RECORD_STATE);
    assertThat(consumer.commitSync().values())
        .singleElement()
        .satisfies(
            error -> assertThat(error).containsInstanceOf(InvalidRecordStateException.class));
    assertThat(group.lag()).isOne();
  }

  @Test
  void corruptBatchReachesTheApplication() {
    Clients.send(broker, "jobs", "a");
    broker.faults().on(Api.SHARE_FETCH).corruptBatch();
    var consumer = consumer();
    assertThatThrownBy(() -> next(consumer)).isInstanceOf(CorruptRecordException.class);
  }

  @Test
  void evictedMemberJoinsAgainButNotIntoAHeldRebalance() {
    var consumer = consumer();
    pollUntil(consumer, this::isAssigned);
    Fault hold = group.holdRebalance();
    group.evict(group.members().get(0));
    pollUntil(consumer, () -> group.members().size() == 1);
    assertThat(isAssigned()).isFalse();
    hold.remove();
    pollUntil(consumer, this::isAssigned);
    group.forceRebalance();
    assertThat(group.awaitStable(1, PATIENCE).get(0).assignment()).containsExactly(JOBS);
  }

  @Test
  void rewindDeliversAgainFromScratch() {
    var consumer = consumer();
    Clients.send(broker, "jobs", "a");
    next(consumer);
    consumer.commitSync();
    assertThatIllegalArgumentException().isThrownBy(() -> group.rewind(Map.of(JOBS, 2L)));
    group.rewind();
    assertThat(next(consumer)).containsExactly("a x1");
  }

  @Test
  void resetDropsWhatIsInFlight() throws Exception {
    broker.close();
    start(new BrokerBuilder().timeout(Duration.ofMillis(300)).topic("jobs", 1));
    var consumer = consumer();
    Clients.send(broker, "jobs", "old");
    next(consumer);
    broker.reset();
    assertThat(group.committedOffsets()).containsExactly(Map.entry(JOBS, 1L));
    assertThat(consumer.commitSync().values()).containsExactly(Optional.empty());
    Clients.send(broker, "jobs", "new");
    assertThat(next(consumer)).containsExactly("new x1");
  }

  @Test
  void compactedRecordsAreSkipped() throws Exception {
    broker.close();
    start(Broker.builder().topic("jobs", 1, Map.of("cleanup.policy", "compact")));
    try (var producer = Clients.producer(broker)) {
      for (String key : List.of("x", "y", "x", "z", "x")) {
        producer.send(new ProducerRecord<>("jobs", key, key)).get();
      }
    }
    broker.topic("jobs").compact();
    var consumer = consumer();
    assertThat(next(consumer)).containsExactly("y x1", "z x1", "x x1");
    pollUntil(consumer, () -> group.committedOffsets().get(JOBS) == 5);
  }

  @Test
  void consumerFollowsALeaderThatMoves() throws Exception {
    broker.close();
    start(Broker.builder().nodes(3).topic("jobs", 1));
    var consumer = consumer();
    Clients.send(broker, "jobs", "a");
    next(consumer);
    consumer.commitSync();
    broker.node(0).stop();
    Clients.send(broker, "jobs", "b");
    assertThat(next(consumer)).containsExactly("b x1");
  }

  @Test
  void timeOutSaysWhatIsLeft() {
    Clients.send(broker, "jobs", "a");
    next(consumer());
    assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
        .hasMessageContaining("lag 1 on jobs-0 (start offset 0, end 1)");
  }

  @Test
  void reportTellsOfRecordsThatLatestSkipped() throws Exception {
    try (var admin = Clients.admin(broker)) {
      admin.deleteShareGroups(List.of("g")).all().get();
    }
    Clients.send(broker, "jobs", "a", "b");
    pollUntil(consumer(), () -> !group.committedOffsets().isEmpty());
    assertThat(broker.report().toString().replaceAll("\\s+", " "))
        .contains("Share group \"g\" started at the end of jobs-0 and so skipped 2 records");
    assertThat(group.rebalances()).hasSize(1);
  }

  @Test
  void silentMemberLosesItsPlaceAndItsLocks() {
    var consumer = consumer("client.id", "worker");
    Clients.send(broker, "jobs", "a");
    next(consumer);
    broker.faults().cutOff("worker");
    broker.clock().advance(Duration.ofSeconds(45));
    assertThat(group.members()).isEmpty();
    assertThat(next(consumer())).containsExactly("a x2");
  }

  @Test
  void releasedRecordThatIsCompactedAwayDoesNotComeAgain() throws Exception {
    broker.close();
    start(Broker.builder().topic("jobs", 1, Map.of("cleanup.policy", "compact")));
    var consumer = consumer();
    try (var producer = Clients.producer(broker)) {
      producer.send(new ProducerRecord<>("jobs", "k", "old")).get();
      next(consumer);
      producer.send(new ProducerRecord<>("jobs", "k", "new")).get();
    }
    broker.topic("jobs").compact();
    broker.clock().advance(Duration.ofSeconds(30));
    assertThat(next(consumer)).containsExactly("new x1");
    pollUntil(consumer, () -> group.committedOffsets().get(JOBS) == 2);
  }

  private void start(Broker.Builder builder) throws Exception {
    broker = builder.start();
    group = broker.group("g");
    try (var admin = Clients.admin(broker)) {
      admin.alterShareGroupOffsets("g", Map.of(new TopicPartition("jobs", 0), 0L)).all().get();
    }
  }

  private boolean isAssigned() {
    return group.members().stream().anyMatch(member -> !member.assignment().isEmpty());
  }

  private KafkaShareConsumer<String, String> consumer(Object... settings) {
    Map<String, Object> config = Clients.config(broker, settings);
    config.put("group.id", "g");
    var consumer =
        new KafkaShareConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    consumers.push(consumer);
    consumer.subscribe(List.of("jobs"));
    return consumer;
  }

  /** The next records that come, each with its delivery count. */
  private static List<String> next(KafkaShareConsumer<String, String> consumer) {
    List<String> deliveries = new ArrayList<>();
    consumer
        .poll(PATIENCE)
        .forEach(
            record -> deliveries.add(record.value() + " x" + record.deliveryCount().orElseThrow()));
    return deliveries;
  }

  private static void pollUntil(KafkaShareConsumer<String, String> consumer, BooleanSupplier done) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(PATIENCE)
        .until(
            () -> {
              assertThat(consumer.poll(Duration.ofMillis(10))).isEmpty();
              return done.getAsBoolean();
            });
  }
}
