package dev.embeddedbroker;

import static dev.embeddedbroker.RebalanceCause.FORCED;
import static dev.embeddedbroker.RebalanceCause.MEMBER_EVICTED;
import static dev.embeddedbroker.RebalanceCause.MEMBER_JOINED;
import static dev.embeddedbroker.RebalanceCause.MEMBER_LEFT;
import static dev.embeddedbroker.RebalanceCause.PARTITIONS_ADDED;
import static dev.embeddedbroker.RebalanceCause.PARTITIONS_REVOKED;
import static dev.embeddedbroker.RebalanceCause.POLL_INTERVAL_EXCEEDED;
import static dev.embeddedbroker.RebalanceCause.SESSION_TIMED_OUT;
import static dev.embeddedbroker.RebalanceCause.SUBSCRIPTION_CHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Worker.Commits;
import dev.embeddedbroker.Worker.Protocol;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RebalancesTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration HOUR = Duration.ofHours(1);

  private final Broker broker = Broker.builder().topic("orders", 2).topic("refunds", 1).start();
  private final Group group = broker.group("billing");
  private final Deque<AutoCloseable> clients = new ArrayDeque<>();

  @AfterEach
  void stop() throws Exception {
    try (broker) {
      while (!clients.isEmpty()) {
        clients.pop().close();
      }
    }
  }

  @Test
  void eagerRebalanceStopsEveryPartitionAndTheBacklogWaitsAtItsEnd() {
    start("a", Protocol.EAGER, Commits.SYNC);
    group.awaitStable(1, PATIENCE);
    Fault hold = group.holdRebalance();
    start("b", Protocol.EAGER, Commits.SYNC);
    until(() -> last().pauses().size() == 2);
    send(0, 3);
    send(1, 4);
    broker.clock().advance(HOUR);
    assertThat(last().finishedAt()).isEmpty();
    assertThat(last().lagAfter()).isEmpty();
    // A commit could otherwise come before the other member has its assignment.
    Fault commits = broker.faults().on(Api.OFFSET_COMMIT).untilRemoved().hold().optional();
    hold.release();
    group.awaitStable(2, PATIENCE);
    commits.remove();
    group.awaitCaughtUp(PATIENCE);

    Rebalance rebalance = last();
    assertCause(rebalance, MEMBER_JOINED, "b");
    assertThat(rebalance.pauses().values())
        .hasSize(2)
        .allMatch(pause -> pause.compareTo(HOUR) >= 0);
    assertThat(rebalance.finishedAt().orElseThrow())
        .isAfterOrEqualTo(rebalance.startedAt().plus(HOUR));
    assertThat(rebalance.moves()).singleElement().hasToString("orders-1 from a to b");
    assertThat(rebalance.lagBefore()).isZero();
    assertThat(rebalance.lagAfter()).hasValue(7);
    assertThat(rebalance.redeliveries()).hasValue(List.of());
  }

  @ParameterizedTest
  @EnumSource(names = {"COOPERATIVE", "CONSUMER"})
  void incrementalRebalanceStopsOnlyWhatMoves(Protocol protocol) {
    start("a", protocol, Commits.SYNC);
    awaitEachOwns(1, 2);
    start("b", protocol, Commits.SYNC);
    awaitEachOwns(2, 1);

    assertThat(group.rebalances()).hasSize(2);
    Rebalance.Move move = last().moves().get(0);
    assertThat(last().moves()).singleElement().asString().endsWith("from a to b");
    assertThat(last().pauses()).containsOnlyKeys(move.partition());
    assertThat(last().triggers())
        .map(Rebalance.Trigger::cause)
        .isEqualTo(
            protocol == Protocol.COOPERATIVE
                ? List.of(MEMBER_JOINED, PARTITIONS_REVOKED)
                : List.of(MEMBER_JOINED));
  }

  @ParameterizedTest
  @EnumSource
  void crashPausesForTheSessionAndWhatWasNotCommittedComesAgain(Protocol protocol) {
    send(0, 5);
    var a = consumer("a", protocol);
    Clients.poll(a, 5);
    a.commitSync(Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(2)));
    Fault crash = broker.faults().cutOff("a");
    Worker b = start("b", protocol, Commits.SYNC);
    until(() -> group.members().size() == 2);
    broker.clock().advance(Duration.ofSeconds(45));
    group.awaitCaughtUp(PATIENCE);

    Rebalance rebalance = last();
    assertThat(rebalance.triggers())
        .map(String::valueOf)
        .containsExactly("b joined", "the session of a timed out");
    assertThat(rebalance.slowestMember().map(Member::clientId)).hasValue("a");
    assertThat(rebalance.longestPause()).isGreaterThan(Duration.ofSeconds(44));
    assertThat(rebalance.moves())
        .map(String::valueOf)
        .containsExactly("orders-0 from a to b", "orders-1 from a to b");
    assertThat(rebalance.lagBefore()).isEqualTo(3);
    // The five are one batch, which is sent whole both times.
    Rebalance.Redelivery again = rebalance.redeliveries().orElseThrow().get(0);
    assertThat(rebalance.redeliveries().orElseThrow())
        .singleElement()
        .hasToString("orders-0 offsets 2 to 4, fetched by a and again by b");
    assertThat(again.count()).isEqualTo(b.processed.size()).isEqualTo(3);
    crash.remove();
  }

  @ParameterizedTest
  @EnumSource
  void evictionBeforeACommitRedeliversToTheSameClient(Protocol protocol) {
    Worker a = start("a", protocol, Commits.SYNC);
    send(0, 2);
    group.awaitCaughtUp(PATIENCE);
    group.rebalanceBeforeNextCommit();
    send(0, 1);
    group.awaitCaughtUp(PATIENCE);

    assertThat(a.processed).hasSize(4);
    assertThat(group.rebalances())
        .map(Rebalance::cause)
        .containsExactly(MEMBER_JOINED, MEMBER_EVICTED, MEMBER_JOINED);
    assertThat(last().redeliveries().orElseThrow())
        .singleElement()
        .hasToString("orders-0 offset 2, fetched by a and again by a");
  }

  @Test
  void markerThatIsFetchedAgainIsNoRedelivery() {
    try (var producer = Clients.producer(broker, "transactional.id", "t")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", 0, null, "tea"));
      producer.commitTransaction();
    }
    var a = consumer("a", Protocol.EAGER);
    Clients.poll(a, 1);
    a.commitSync(Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1)));
    a.close();
    send(0, 1);
    start("b", Protocol.EAGER, Commits.SYNC).awaitProcessed(1);

    assertThat(last().redeliveries()).hasValue(List.of());
  }

  @Test
  void redeliveriesAreUnknownWhenMembersShareAClientId() {
    send(0, 1);
    send(1, 1);
    start("same", Protocol.EAGER, Commits.NEVER).awaitProcessed(2);
    start("same", Protocol.EAGER, Commits.NEVER).awaitProcessed(1);

    assertThat(last().redeliveries()).isEmpty();
    assertThat(last().moves()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void redeliveriesAreUnknownWhenAnOutsiderHasTheOwnersClientId(boolean inAnotherGroup) {
    send(0, 1);
    try (var first = new Worker(broker, "a", Protocol.EAGER, Commits.NEVER)) {
      first.awaitProcessed(1);
    }
    start("b", Protocol.EAGER, Commits.NEVER).awaitProcessed(1);
    assertThat(last().redeliveries().orElseThrow()).hasSize(1);

    try (var outsider = Clients.consumer(broker, "group.id", "audit", "client.id", "b")) {
      if (inAnotherGroup) {
        outsider.subscribe(List.of("orders"));
      } else {
        outsider.assign(List.of(new TopicPartition("orders", 0)));
      }
      Clients.poll(outsider, 1);
    }
    assertThat(last().redeliveries()).isEmpty();
  }

  @Test
  void anotherGroupsFetchesAreNoRedelivery() {
    send(0, 2);
    var other = Clients.consumer(broker, "group.id", "audit", "client.id", "auditor");
    clients.push(other);
    start("a", Protocol.EAGER, Commits.SYNC);
    group.awaitCaughtUp(PATIENCE);
    group.forceRebalance();
    group.awaitStable(1, PATIENCE);
    other.subscribe(List.of("orders"));
    Clients.poll(other, 2);

    assertThat(last().redeliveries()).hasValue(List.of());
  }

  @ParameterizedTest
  @EnumSource
  void slowestMemberIsTheOneThatWasHeldUp(Protocol protocol) {
    start("a", protocol, Commits.SYNC);
    start("b", protocol, Commits.SYNC);
    awaitEachOwns(2, 1);
    Api rejoin = protocol == Protocol.CONSUMER ? Api.CONSUMER_GROUP_HEARTBEAT : Api.JOIN_GROUP;
    Fault slow = broker.faults().on(rejoin).clientId("a").hold();
    if (protocol == Protocol.CONSUMER) {
      slow.awaitHits(1, PATIENCE);
    }
    group.forceRebalance();
    until(() -> last().slowestMember().isPresent());
    assertThatThrownBy(() -> group.awaitStable(2, Duration.ZERO))
        .hasMessageContaining("Its rebalance waits for a (last heard from");
    slow.awaitHits(1, PATIENCE);
    slow.release();
    group.awaitStable(2, PATIENCE);

    assertThat(last().cause()).isEqualTo(FORCED);
    assertThat(last().causedBy()).isEmpty();
    assertThat(last().slowestMember().map(Member::clientId)).hasValue("a");
    assertThat(last().moves()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "CONSUMER"})
  void namesEachCause(Protocol protocol) {
    var a = consumer("a", protocol, "metadata.max.age.ms", 20);
    pollUntilAssigned(a, 2);
    assertCause(last(), MEMBER_JOINED, "a");
    assertThat(last().longestPause()).isZero();
    assertThat(last().slowestMember()).isEmpty();

    broker.topic("orders").addPartitions(1);
    pollUntilAssigned(a, 3);
    assertThat(last().cause()).isEqualTo(PARTITIONS_ADDED);
    assertThat(last().moves()).singleElement().hasToString("orders-2 to a");

    int before = group.rebalances().size();
    a.subscribe(List.of("orders", "refunds"));
    pollUntilAssigned(a, 4);
    assertCause(group.rebalances().get(before), SUBSCRIPTION_CHANGED, "a");

    a.close();
    group.awaitStable(0, PATIENCE);
    assertCause(last(), MEMBER_LEFT, "a");
    assertThat(last().moves()).hasSize(4).allMatch(move -> move.to().isEmpty());

    pollUntilAssigned(consumer("b", protocol), 3);
    Fault crash = broker.faults().cutOff("b");
    broker.clock().advance(Duration.ofDays(1));
    assertCause(last(), SESSION_TIMED_OUT, "b");
    crash.remove();
  }

  @Test
  void namesAnOverrunPollInterval() {
    pollUntilAssigned(consumer("a", Protocol.EAGER, "max.poll.interval.ms", 500), 2);
    group.awaitStable(0, PATIENCE);
    assertCause(last(), POLL_INTERVAL_EXCEEDED, "a");
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "CONSUMER"})
  void staticMemberThatRestartsIsNotTakenForASecondWithItsClientId(Protocol protocol) {
    var first = consumer("a", protocol, "group.instance.id", "pod-0");
    pollUntilAssigned(first, 2);
    first.close();
    var second = consumer("a", protocol, "group.instance.id", "pod-0");
    send(0, 1);
    Clients.poll(second, 1);
    assertThat(group.rebalances()).hasSize(1);

    second.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    start("b", protocol, Commits.SYNC).awaitProcessed(1);
    assertThat(last().redeliveries().orElseThrow())
        .singleElement()
        .hasToString("orders-0 offset 0, fetched by pod-0 and again by b");
  }

  @Test
  void shareGroupHasAHistoryWithoutRedeliveries() {
    var config = Clients.config(broker, "group.id", "billing", "client.id", "a");
    try (var a =
        new KafkaShareConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      a.subscribe(List.of("orders"));
      until(
          () ->
              a.poll(Duration.ofMillis(5)).isEmpty()
                  && group.members().stream().anyMatch(member -> member.assignment().size() == 2));

      Rebalance first = group.rebalances().get(0);
      assertCause(first, MEMBER_JOINED, "a");
      assertThat(first.redeliveries()).isEmpty();
      assertThat(group.rebalances())
          .flatMap(Rebalance::moves)
          .map(String::valueOf)
          .containsExactly("orders-0 to a", "orders-1 to a");
      assertThat(broker.report().html()).contains("share, Stable, 1 member", "orders-1: a from ");
    }
  }

  @Test
  void resetClearsTheHistoryAndTheNextRebalanceKnowsTheOwners() {
    start("a", Protocol.EAGER, Commits.SYNC);
    group.awaitStable(1, PATIENCE);
    broker.reset();
    assertThat(group.rebalances()).isEmpty();

    start("b", Protocol.EAGER, Commits.SYNC);
    group.awaitStable(2, PATIENCE);
    assertThat(group.rebalances()).hasSize(1);
    assertThat(last().moves()).singleElement().hasToString("orders-1 from a to b");
  }

  private Rebalance last() {
    List<Rebalance> all = group.rebalances();
    return all.get(all.size() - 1);
  }

  private Worker start(String clientId, Protocol protocol, Commits commits) {
    Worker worker = new Worker(broker, clientId, protocol, commits);
    clients.push(worker);
    return worker;
  }

  private KafkaConsumer<String, String> consumer(
      String clientId, Protocol protocol, Object... more) {
    Stream<Object> settings =
        Stream.of("group.id", "billing", "client.id", clientId, protocol.setting, protocol.value);
    var consumer = Clients.consumer(broker, Stream.concat(settings, Stream.of(more)).toArray());
    clients.push(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    consumer.subscribe(List.of("orders"));
    return consumer;
  }

  /** In one batch. */
  private void send(int partition, int count) {
    try (var producer = Clients.producer(broker, "linger.ms", 60_000)) {
      for (int i = 0; i < count; i++) {
        producer.send(new ProducerRecord<>("orders", partition, null, "order " + i));
      }
    }
  }

  private void awaitEachOwns(int members, int partitions) {
    until(
        () ->
            group.awaitStable(members, PATIENCE).stream()
                .allMatch(member -> member.assignment().size() == partitions));
  }

  private void pollUntilAssigned(KafkaConsumer<?, ?> consumer, int partitions) {
    until(
        () ->
            consumer.poll(Duration.ofMillis(5)).isEmpty()
                && consumer.assignment().size() == partitions);
  }

  private static void assertCause(Rebalance rebalance, RebalanceCause cause, String clientId) {
    assertThat(rebalance.cause()).as("%s", rebalance).isEqualTo(cause);
    assertThat(rebalance.causedBy().map(Member::clientId)).hasValue(clientId);
  }

  private static void until(Callable<Boolean> condition) {
    await().pollInSameThread().pollInterval(Duration.ofMillis(2)).atMost(PATIENCE).until(condition);
  }
}
