package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Order;

/** What starts a rebalance, and how members get through one. */
@Order(2) // Kafka takes 10 s to match a pattern again.
class RebalanceScenario extends GroupScenarioBase {
  @UnderBothProtocols
  void rebalanceFollowsJoinsLeavesSubscriptionsAndNewPartitions(Assignor assignor) {
    String orders = scene.topic("orders", 2);
    String refunds = scene.topic("refunds", 1);
    Crew crew = new Crew(scene, "billing", assignor, orders);
    Worker first = crew.join("metadata.max.age.ms", 100);
    crew.settle(2);

    Worker second = crew.join();
    crew.settle(2);
    assertThat(first.owned).hasSize(1);

    crew.leave(second);
    crew.settle(2);
    assertThat(first.partitionsOf(orders)).containsExactly(0, 1);

    first.consumer.subscribe(List.of(orders, refunds), first);
    crew.settle(3);
    assertThat(first.partitionsOf(refunds)).containsExactly(0);

    growTo(orders, 3);
    crew.settle(4);
    assertThat(first.partitionsOf(orders)).containsExactly(0, 1, 2);
  }

  @UnderBothProtocols
  void newTopicThatMatchesAPatternIsAssigned(Assignor assignor) {
    String north = scene.topic("orders-north", 1);
    scene.topic("refunds", 1);
    Crew crew = new Crew(scene, "billing", assignor);
    Worker worker = crew.hire(assignor, "metadata.max.age.ms", 200);
    String regex = scene.name("orders-.*");
    if (assignor.isClassic()) {
      worker.consumer.subscribe(Pattern.compile(regex), worker);
    } else {
      worker.consumer.subscribe(new SubscriptionPattern(regex), worker);
    }
    crew.settle(1);

    String south = scene.topic("orders-south", 1);
    crew.settle(2);

    assertThat(worker.owned).map(TopicPartition::topic).containsExactlyInAnyOrder(north, south);
  }

  @UnderBothProtocols
  void silentMemberKeepsItsPartitionsAndSurvivesLostHeartbeats(Assignor assignor) {
    String topic = scene.topic("orders", 2);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker survivor = crew.join();
    Freezer freezer = new Freezer();
    Worker silent = crew.join(freezer.settings());
    crew.settle(2);
    Map<String, Set<TopicPartition>> before = crew.assignments();

    silent.stalled = true;
    scene.closing(freezer).freeze();
    double heartbeats = survivor.heartbeatsSent();
    fill(topic, 2, 1);
    crew.pollUntil(
        () -> !survivor.received().isEmpty() && survivor.heartbeatsSent() >= heartbeats + 3);

    assertThat(survivor.received()).containsExactly(survivor.partitionsOf(topic).get(0) + ":0");
    assertThat(crew.assignments()).isEqualTo(before);
    freezer.thaw();
    silent.stalled = false;
    crew.pollUntil(() -> !silent.received().isEmpty());
    assertThat(silent.lost).isEmpty();
    assertThat(crew.assignments()).isEqualTo(before);
  }

  @UnderBothProtocols
  void deadMembersPartitionsAreReassignedWhenItsSessionEnds(Assignor assignor) {
    String topic = scene.topic("orders", 2);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    if (!assignor.isClassic()) {
      crew.setGroupConfig("consumer.session.timeout.ms", 1_000);
    }
    Worker survivor = crew.join();
    Freezer freezer = new Freezer();
    Worker dead =
        crew.join(
            assignor.isClassic()
                ? freezer.settings("session.timeout.ms", 1_000)
                : freezer.settings());
    crew.settle(2);

    crew.workers.remove(dead);
    scene.closing(freezer).freeze();
    crew.settle(2);

    assertThat(survivor.partitionsOf(topic)).containsExactly(0, 1);
  }

  @UnderBothProtocols
  void memberThatStopsPollingLeavesCannotCommitAndRejoins(Assignor assignor) {
    String topic = scene.topic("orders", 2);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker quick = crew.join();
    Worker slow = crew.join("max.poll.interval.ms", 1_000);
    crew.settle(2);
    TopicPartition partition = slow.owned.iterator().next();

    slow.stalled = true;
    crew.pollUntil(() -> quick.owned.size() == 2);

    assertThatThrownBy(() -> slow.consumer.commitSync(Map.of(partition, new OffsetAndMetadata(1))))
        .isInstanceOf(CommitFailedException.class);
    slow.stalled = false;
    crew.settle(2);
    assertThat(slow.lost).contains(partition);
    assertThat(slow.owned).hasSize(1);
  }

  @UnderBothProtocols
  void pollsOfZeroGetThroughASlowRebalance(Assignor assignor) {
    String topic = scene.topic("orders", 2);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker busy = crew.join();
    crew.settle(2);

    busy.stalled = true;
    Worker eager = crew.join();
    crew.pollUntil(() -> crew.describe().members().size() == 2);
    for (int polls = 0; polls < 100; polls++) {
      eager.poll();
    }

    assertThat(eager.owned).isEmpty();
    assertThat(crew.describe().groupState())
        .isEqualTo(assignor.isClassic() ? GroupState.PREPARING_REBALANCE : GroupState.RECONCILING);
    busy.stalled = false;
    crew.settle(2);
    assertThat(eager.owned).hasSize(1);
  }
}
