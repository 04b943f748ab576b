package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who gets which partitions. */
class AssignmentScenario extends GroupScenarioBase {
  @Test
  void oneMemberComputesTheAssignmentAndTheCoordinatorHandsItOut() {
    String topic = scene.topic("orders", 3);
    Crew crew = new Crew(scene, "billing", Assignor.RANGE, topic);
    Set<String> leaders = new HashSet<>();
    List<Worker> workers =
        crew.joinAll(
            3, "partition.assignment.strategy", AllToTheLast.class.getName(), "leaders", leaders);

    crew.settle(3);

    MemberDescription last =
        Collections.max(
            crew.describe().members(), Comparator.comparing(MemberDescription::consumerId));
    assertThat(leaders).hasSize(1);
    assertThat(workers)
        .filteredOn(worker -> !worker.owned.isEmpty())
        .extracting(worker -> worker.name)
        .containsExactly(last.clientId());
  }

  @UnderBothProtocols
  void eachPartitionHasOneOwnerAndSurplusMembersIdle(Assignor assignor) {
    String topic = scene.topic("orders", 5);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    List<List<Integer>> shares = new ArrayList<>();

    for (int members = 1; members <= 7; members++) {
      crew.join();
      crew.settle(5);
      shares.add(crew.workers.stream().map(worker -> worker.owned.size()).sorted().toList());
    }

    assertThat(shares)
        .containsExactly(
            List.of(5),
            List.of(2, 3),
            List.of(1, 2, 2),
            List.of(1, 1, 1, 2),
            List.of(1, 1, 1, 1, 1),
            List.of(0, 1, 1, 1, 1, 1),
            List.of(0, 0, 1, 1, 1, 1, 1));
    assertThat(crew.ownedTwice).isEmpty();
  }

  @UnderBothProtocols
  void twoGroupsEachGetEveryRecord(Assignor assignor) {
    String topic = scene.topic("orders", 2);
    List<Crew> crews =
        List.of(
            new Crew(scene, "billing", assignor, topic), new Crew(scene, "audit", assignor, topic));
    for (Crew crew : crews) {
      crew.joinAll(2);
      crew.settle(2);
    }

    List<String> sent = fill(topic, 2, 3);

    for (Crew crew : crews) {
      crew.pollUntil(() -> crew.received().size() >= sent.size());
      assertThat(crew.received()).containsExactlyInAnyOrderElementsOf(sent);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGE", "SERVER_RANGE"})
  void rangeGivesRunsAndFavoursTheSameMemberInEveryTopic(Assignor assignor) {
    String orders = scene.topic("orders", 7);
    String refunds = scene.topic("refunds", 7);
    Crew crew = new Crew(scene, "billing", assignor, orders, refunds);
    List<Worker> workers = crew.joinAll(3);

    crew.settle(14);

    assertThat(workers)
        .map(worker -> worker.partitionsOf(orders))
        .containsExactlyInAnyOrder(List.of(0, 1, 2), List.of(3, 4), List.of(5, 6));
    assertThat(workers).map(worker -> worker.owned.size()).containsExactlyInAnyOrder(6, 4, 4);
  }

  @Test
  void roundRobinDealsPartitionsInTurn() {
    String topic = scene.topic("orders", 7);
    Crew crew = new Crew(scene, "billing", Assignor.ROUND_ROBIN, topic);
    List<Worker> workers = crew.joinAll(3);

    crew.settle(7);

    assertThat(workers)
        .map(worker -> worker.partitionsOf(topic))
        .containsExactlyInAnyOrder(List.of(0, 3, 6), List.of(1, 4), List.of(2, 5));
  }

  @ParameterizedTest
  @EnumSource(names = {"STICKY", "COOPERATIVE_STICKY", "SERVER_UNIFORM"})
  void stickyMovesLittleAndOnlyAnEagerMemberRevokesWhatItKeeps(Assignor assignor) {
    String topic = scene.topic("orders", 7);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    List<Worker> veterans = crew.joinAll(2);
    crew.settle(7);
    List<Set<TopicPartition>> before =
        veterans.stream().map(worker -> Set.copyOf(worker.owned)).toList();
    veterans.forEach(worker -> worker.revoked.clear());

    Worker newcomer = crew.join();
    crew.settle(7);

    assertThat(crew.workers).map(worker -> worker.owned.size()).containsExactlyInAnyOrder(3, 2, 2);
    assertThat(newcomer.owned).hasSize(2);
    assertThat(before.get(0)).containsAll(veterans.get(0).owned);
    assertThat(before.get(1)).containsAll(veterans.get(1).owned);
    Set<TopicPartition> revoked =
        veterans.stream().flatMap(worker -> worker.revoked.stream()).collect(Collectors.toSet());
    assertThat(revoked).hasSize(assignor == Assignor.STICKY ? 7 : 2).containsAll(newcomer.owned);
  }

  /** Gives every partition to the member with the last id, and notes which client ran it. */
  public static final class AllToTheLast implements ConsumerPartitionAssignor, Configurable {
    private Map<String, ?> config;

    @Override
    public void configure(Map<String, ?> consumerConfig) {
      config = consumerConfig;
    }

    @Override
    public String name() {
      return "all-to-the-last";
    }

    @Override
    @SuppressWarnings("unchecked")
    public GroupAssignment assign(
        org.apache.kafka.common.Cluster metadata, GroupSubscription subscriptions) {
      ((Set<Object>) config.get("leaders")).add(config.get("client.id"));
      var members = new TreeMap<>(subscriptions.groupSubscription());
      Map<String, Assignment> assignments = new HashMap<>();
      members.keySet().forEach(member -> assignments.put(member, new Assignment(List.of())));
      String topic = members.lastEntry().getValue().topics().get(0);
      assignments.put(
          members.lastKey(),
          new Assignment(
              metadata.partitionsForTopic(topic).stream()
                  .map(each -> new TopicPartition(topic, each.partition()))
                  .toList()));
      return new GroupAssignment(assignments);
    }
  }
}
