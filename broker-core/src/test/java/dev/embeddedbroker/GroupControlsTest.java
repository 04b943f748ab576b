package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.embeddedbroker.Worker.Commits;
import dev.embeddedbroker.Worker.Protocol;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class GroupControlsTest {
  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final Group group = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  static Stream<Arguments> consumers() {
    return Stream.of(Protocol.values())
        .flatMap(
            protocol ->
                Stream.of(Commits.SYNC, Commits.ASYNC, Commits.AUTO)
                    .map(commits -> arguments(protocol, commits)));
  }

  @ParameterizedTest
  @MethodSource("consumers")
  void rebalanceBeforeTheNextCommitRedeliversWhatThatCommitCovered(
      Protocol protocol, Commits commits) {
    Clients.send(broker, "orders", "old");
    try (var worker = new Worker(broker, "a", protocol, commits)) {
      group.awaitCaughtUp();
      Fault rebalance = group.rebalanceBeforeNextCommit();
      Clients.send(broker, "orders", "new");
      group.awaitCaughtUp();
      worker.awaitProcessed(3);

      assertThat(worker.processed).containsExactly("old", "new", "new");
      assertThat(rebalance.hits()).isOne();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "CONSUMER"})
  void rebalanceBeforeATransactionalCommitRedelivers(Protocol protocol) {
    Clients.send(broker, "orders", "tea");
    group.rebalanceBeforeNextCommit();
    try (var consumer =
            Clients.consumer(broker, "group.id", "billing", protocol.setting, protocol.value);
        var producer = Clients.producer(broker, "transactional.id", "billing")) {
      producer.initTransactions();
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      var done = Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1));
      producer.beginTransaction();
      assertThatThrownBy(() -> producer.sendOffsetsToTransaction(done, consumer.groupMetadata()))
          .isInstanceOf(CommitFailedException.class);
      producer.abortTransaction();

      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
    }
  }

  @Test
  void idleAutomaticCommitsDoNotSpendTheRebalance() {
    Fault rebalance = group.rebalanceBeforeNextCommit();
    Fault commits = broker.faults().on(Api.OFFSET_COMMIT).untilRemoved().delay(Duration.ZERO);
    try (var worker = new Worker(broker, "a", Protocol.EAGER, Commits.AUTO)) {
      commits.awaitHits(2);
      assertThat(rebalance.hits()).isZero();

      Clients.send(broker, "orders", "tea");
      group.awaitCaughtUp();
      assertThat(worker.processed).containsExactly("tea", "tea");
    }
  }

  @Test
  void commitOfOldWorkAfterABackgroundRejoinDoesNotUndoTheRedelivery() {
    Clients.send(broker, "orders", "tea");
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "group.protocol", "consumer")) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      var done = Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1));
      group.rebalanceBeforeNextCommit();
      assertThatThrownBy(() -> consumer.commitSync(done)).isInstanceOf(CommitFailedException.class);
      await().pollInterval(Duration.ofMillis(5)).until(() -> !group.members().isEmpty());

      assertThatThrownBy(() -> consumer.commitSync(done)).isInstanceOf(KafkaException.class);
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.commitSync(done);
      assertThat(group.lag()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void rewindRedeliversToARunningConsumer(Protocol protocol) {
    Clients.send(broker, "orders", "a", "b");
    try (var worker = new Worker(broker, "a", protocol, Commits.AUTO)) {
      group.awaitCaughtUp();
      group.rewind(Map.of(new PartitionId("orders", 0), 1L));
      group.awaitCaughtUp();
      group.rewind();
      group.awaitCaughtUp();
      worker.awaitProcessed(5);

      assertThat(worker.processed).containsExactly("a", "b", "b", "a", "b");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> group.rewind(Map.of(new PartitionId("orders", 0), 3L)))
          .withMessageContaining("runs from 0 to 2");
    }
  }

  @ParameterizedTest
  @EnumSource
  void heldRebalanceGivesOutNothingUntilItIsReleased(Protocol protocol) {
    Clients.send(broker, "orders", "tea");
    Fault hold = group.holdRebalance();
    try (var worker = new Worker(broker, "a", protocol, Commits.SYNC)) {
      hold.awaitHit();
      assertThatThrownBy(() -> group.awaitStable(1, Duration.ofMillis(50)))
          .isInstanceOf(AssertionError.class);
      assertThat(worker.processed).isEmpty();

      hold.release();
      group.awaitCaughtUp();
      assertThat(worker.processed).containsExactly("tea");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "CONSUMER"})
  void forcedRebalanceKeepsAMemberAndEvictionLosesItsPosition(Protocol protocol) {
    Clients.send(broker, "orders", "tea");
    try (var worker = new Worker(broker, "a", protocol, Commits.NEVER)) {
      worker.awaitProcessed(1);
      Member member = group.awaitStable(1).get(0);
      Fault hold = group.holdRebalance();
      group.forceRebalance();
      assertThat(hold.hits()).isOne();
      hold.release();
      assertThat(group.awaitStable(1))
          .extracting(Member::memberId)
          .containsExactly(member.memberId());

      group.evict(member);
      worker.awaitProcessed(2);
      assertThat(worker.processed).containsOnly("tea");
    }
  }

  @Test
  void controlsOfAGroupThatIsNotThereSaySo() {
    assertThatIllegalStateException()
        .isThrownBy(group::forceRebalance)
        .withMessageContaining("does not exist");
    assertThatIllegalStateException()
        .isThrownBy(group::rewind)
        .withMessageContaining("does not exist");
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "CONSUMER"})
  void jumpOfTheClockEvictsOnlyTheMemberThatIsCutOff(Protocol protocol) {
    try (var a = new Worker(broker, "a", protocol, Commits.SYNC);
        var b = new Worker(broker, "b", protocol, Commits.SYNC)) {
      group.awaitStable(2);
      broker.clock().advance(Duration.ofHours(1));
      Member owner =
          group.awaitStable(2).stream()
              .filter(m -> !m.assignment().isEmpty())
              .findAny()
              .orElseThrow();
      Worker crashed = owner.clientId().equals("a") ? a : b;
      Worker survivor = crashed == a ? b : a;

      Fault crash = broker.faults().cutOff(owner.clientId());
      try {
        Clients.send(broker, "orders", "tea");
        broker.clock().advance(Duration.ofSeconds(45));
        assertThat(group.members()).singleElement().isNotEqualTo(owner);
        survivor.awaitProcessed(1);
        group.awaitCaughtUp();
        assertThat(crashed.processed).isEmpty();
      } finally {
        crash.remove();
      }
      group.awaitStable(2);
    }
  }

  @Test
  void jumpOfTheClockEvictsAMemberWhoseSocketHasJustClosed() {
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "group.instance.id", "stays")) {
      Clients.send(broker, "orders", "tea");
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
    }
    Instant before = broker.clock().now();
    broker.clock().advance(Duration.ofSeconds(45));

    assertThat(group.members()).isEmpty();
    assertThat(broker.clock().now()).isAfterOrEqualTo(before.plusSeconds(45));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> broker.clock().advance(Duration.ofMillis(-1)));
  }
}
