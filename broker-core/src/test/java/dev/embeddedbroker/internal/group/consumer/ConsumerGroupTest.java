package dev.embeddedbroker.internal.group.consumer;

import static dev.embeddedbroker.internal.group.consumer.Bench.GROUP;
import static dev.embeddedbroker.internal.group.consumer.Bench.REBALANCE;
import static dev.embeddedbroker.internal.group.consumer.Bench.SESSION;
import static dev.embeddedbroker.internal.group.consumer.Bench.errorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.group.consumer.Bench.Client;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConsumerGroupTest {
  private Bench bench = new Bench(2);

  @Test
  void listenersHearEachStepOfARebalanceInOrder() {
    Client a = bench.join("a");
    bench.settle(a, bench.join("b"));

    assertThat(bench.news)
        .containsExactly(
            "MEMBER_JOINED a",
            "rejoined a",
            "a owns [orders-0, orders-1]",
            "finished 2",
            "MEMBER_JOINED b",
            "rejoined b",
            "rejoined a",
            "a owns [orders-0]",
            "b owns [orders-1]",
            "finished 3");
  }

  @Test
  void silentMemberIsEvictedAfterItsSession() {
    Client a = bench.join("a");
    Client b = bench.join("b");
    bench.settle(a, b);

    bench.realTime.pass(SESSION - 1);
    a.beat();
    assertThat(bench.clientIds()).containsExactly("a", "b");
    bench.realTime.pass(1);

    assertThat(bench.news).endsWith("SESSION_TIMED_OUT b", "b owns []");
    assertThat(a.beat().assignment()).hasSize(2);
    assertThat(errorOf(b::beat)).isEqualTo(ErrorCode.UNKNOWN_MEMBER_ID);
  }

  @Test
  void groupsOwnConfigsSetItsHeartbeatAndSession() {
    bench.configs.setOverrides(
        ConfigScope.GROUP,
        GROUP,
        Map.of("consumer.session.timeout.ms", "6000", "consumer.heartbeat.interval.ms", "2000"));
    Client a = bench.join("a");

    bench.realTime.pass(2 * 2_000);
    assertThat(a.beat().interval()).isEqualTo(2_000);
    bench.realTime.pass(3 * 2_000);

    assertThat(bench.group().stateName()).isEqualTo("Empty");
    assertThat(bench.news).endsWith("SESSION_TIMED_OUT a", "a owns []", "finished 3");
  }

  @Test
  void clockJumpEvictsOnlyMembersThatAreOutOfTouch() {
    Client b = bench.join("b");
    bench.settle(bench.join("a"), b);
    b.peer.closed();

    bench.realTime.brokerTime().advance(10 * REBALANCE);

    assertThat(bench.clientIds()).containsExactly("a");
  }

  @Test
  void memberThatHeartbeatsButNeverRevokesIsRemovedAtItsRebalanceTimeout() {
    Client a = bench.join("a");
    Set<PartitionKey> all = a.owned;
    Client b = bench.join("b");

    for (int waited = 0; waited < REBALANCE; waited += 10_000) {
      a.send(a.epoch, null, null, all);
      assertThat(b.beat().assignment()).isNull();
      bench.realTime.pass(10_000);
    }

    assertThat(bench.causes).endsWith(RebalanceCause.POLL_INTERVAL_EXCEEDED);
    assertThat(b.beat().assignment()).isEqualTo(all);
  }

  @Test
  void leaveThatThePollIntervalCouldExplainHasAnUnknownCause() {
    List<Client> clients =
        Stream.of("silent", "unsubscribing", "brief").map(id -> bench.new Client(id)).toList();
    clients.get(0).rebalanceTimeout = 1_000;
    clients.get(1).rebalanceTimeout = 1_000;
    clients.forEach(Client::join);
    bench.realTime.pass(1_000);
    bench.causes.clear();

    clients.get(0).send(Epochs.LEAVE, null, null, null);
    clients.get(1).send(Epochs.LEAVE, List.of(), null, null);
    clients.get(2).send(Epochs.LEAVE, null, null, null);

    assertThat(bench.causes)
        .containsExactly(
            RebalanceCause.UNKNOWN, RebalanceCause.MEMBER_LEFT, RebalanceCause.MEMBER_LEFT);
  }

  @Test
  void staticMemberThatDoesNotReturnIsRemovedWhenItsSessionEnds() {
    Client a = bench.new Client("a");
    a.instanceId = "i";
    a.join().send(Epochs.LEAVE_FOR_NOW, null, null, null);

    bench.realTime.pass(SESSION - 1);
    assertThat(bench.causes).containsExactly(RebalanceCause.MEMBER_JOINED);
    bench.realTime.pass(1);

    assertThat(bench.group().isEmpty()).isTrue();
  }

  @Test
  void topicsThatComeGrowAndGoUnsettleTheGroupAtOnce() {
    Client a = bench.new Client("a");
    a.topics = List.of("refunds");
    a.join();
    bench.createTopic("unrelated", 1);
    assertThat(bench.group().isStable()).isTrue();

    ClusterTopic refunds = bench.createTopic("refunds", 1);
    assertThat(bench.group().isStable()).isFalse();
    assertThat(a.beat().assignment()).hasSize(1);
    bench.cluster.addPartitions(refunds, bench.cluster.place(2, 1));
    assertThat(a.beat().assignment()).hasSize(3);
    bench.cluster.deleteTopic(refunds);
    bench.settle(a);

    assertThat(a.owned).isEmpty();
    assertThat(bench.causes)
        .containsExactly(
            RebalanceCause.MEMBER_JOINED,
            RebalanceCause.SUBSCRIPTION_CHANGED,
            RebalanceCause.PARTITIONS_ADDED,
            RebalanceCause.SUBSCRIPTION_CHANGED);
  }

  @Test
  void patternMatchesOnlyTopicsThatItsSubscriberMayDescribe() {
    Client a = bench.new Client("a");
    a.topics = List.of();
    a.regex = "orders.*";
    a.forbidden.add("orders-secret");
    assertThat(a.join().owned).hasSize(2);

    bench.createTopic("orders-secret", 4);
    bench.createTopic("orders-north", 1);
    assertThat(a.beat().assignment()).hasSize(3);

    a.forbidden.clear();
    bench.realTime.brokerTime().advance(600_001);
    assertThat(a.beat().assignment()).hasSize(7);
  }

  @Test
  void patternTooLargeToCompileIsRefusedAndLeavesNoGroup() {
    Client a = bench.new Client("a");
    for (String regex :
        List.of("((a{1000}){1000}){1000}", "(".repeat(16_000) + "a" + ")*".repeat(8_000))) {
      a.regex = regex;
      assertThat(errorOf(a::join)).isEqualTo(ErrorCode.INVALID_REGULAR_EXPRESSION);
    }
    assertThat(bench.group()).isNull();

    a.regex = "[a-z]{1,249}(-[0-9a-f]{4,12}){0,5}";
    assertThat(a.join().owned).hasSize(2);
  }

  @Test
  void heldRebalanceHandsOutNothingUntilItIsReleased() {
    Client a = bench.join("a");
    Client b = bench.join("b");
    bench.groups.holdRebalance(GROUP);
    bench.group().evict("a");

    assertThat(b.beat().assignment()).isNull();
    assertThat(bench.group().stateName()).isEqualTo("Assigning");
    bench.groups.releaseRebalance(GROUP);

    assertThat(b.beat().assignment()).hasSize(2);
    assertThat(bench.causes).endsWith(RebalanceCause.MEMBER_EVICTED);
    assertThat(errorOf(a::beat)).isEqualTo(ErrorCode.UNKNOWN_MEMBER_ID);
  }

  @Test
  void forcedRebalanceMovesTheEpochAndNoPartition() {
    Client a = bench.join("a");
    bench.news.clear();

    bench.group().forceRebalance();

    assertThat(a.beat().assignment()).isNull();
    assertThat(bench.news).containsExactly("FORCED", "rejoined a", "finished 3");
  }

  @Test
  void newCoordinatorGivesEveryMemberAWholeSession() {
    bench.join("a");
    bench.realTime.pass(SESSION - 1);

    bench.group().coordinatorChanged();

    bench.realTime.pass(SESSION - 1);
    assertThat(bench.clientIds()).containsExactly("a");
    bench.realTime.pass(1);
    assertThat(bench.clientIds()).isEmpty();
  }

  @Test
  void joinsWithinTheAssignmentIntervalShareOneAssignment() {
    bench = new Bench(3, "group.consumer.assignment.interval.ms", "1000");
    Client a = bench.join("a");
    Client b = bench.join("b");
    Client c = bench.join("c");
    assertThat(a.beat().assignment()).isNull();
    assertThat(c.epoch).isEqualTo(2);

    bench.realTime.pass(1_000);

    assertThat(a.beat().assignment()).hasSize(1);
    bench.settle(a, b, c);
    assertThat(c.epoch).isEqualTo(4);
  }

  @Test
  void fullGroupRefusesOnlyNewcomers() {
    bench = new Bench(2, "group.consumer.max.size", "1");
    Client a = bench.new Client("a");
    a.instanceId = "i";
    a.join().send(Epochs.LEAVE_FOR_NOW, null, null, null);
    Client successor = bench.new Client("successor");
    successor.instanceId = "i";

    assertThat(errorOf(() -> bench.join("b"))).isEqualTo(ErrorCode.GROUP_MAX_SIZE_REACHED);
    assertThat(successor.join().owned).hasSize(2);
  }

  @Test
  void assignorThatWeCannotRunIsNamedInTheRefusal() {
    bench = new Bench(2, "group.consumer.assignors", "com.example.RackAssignor");

    assertThatThrownBy(() -> bench.join("a"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("com.example.RackAssignor");
  }

  @Test
  void burstOfJoinsSettlesInThreeRoundsAndSteadyHeartbeatsWriteNothing() {
    bench = new Bench(1_000);
    Client[] clients =
        IntStream.range(0, 200).mapToObj(index -> bench.join("m" + index)).toArray(Client[]::new);

    assertThat(bench.settle(clients)).isLessThanOrEqualTo(3);

    assertThat(clients).allMatch(client -> client.owned.size() == 5);
    assertThat(Stream.of(clients).flatMap(client -> client.owned.stream()).distinct())
        .hasSize(1_000);
    PartitionLog log = bench.cluster.homeOf(InternalTopic.OFFSETS, GROUP).log();
    long written = log.endOffset();
    assertThat(clients).allMatch(client -> client.beat().assignment() == null);
    assertThat(log.endOffset()).isEqualTo(written);
  }
}
