package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a rebalance costs: a pause, duplicates or losses, and a spike. */
class RebalanceHarmScenario extends GroupScenarioBase {
  @Test
  void eagerRebalanceStopsEveryMemberUntilTheSlowestHasRejoined() {
    String topic = scene.topic("orders", 6);
    Crew crew = new Crew(scene, "billing", Assignor.RANGE, topic);
    Worker quick = holdUpARebalance(crew);
    crew.pollUntil(quick.owned::isEmpty);

    List<String> sent = fill(topic, 6, 1);
    for (int polls = 0; polls < 100; polls++) {
      crew.poll();
    }

    assertThat(quick.owned).isEmpty();
    assertThat(crew.received()).isEmpty();
    crew.workers.forEach(worker -> worker.stalled = false);
    crew.pollUntil(() -> crew.received().containsAll(sent));
  }

  @ParameterizedTest
  @EnumSource(names = {"COOPERATIVE_STICKY", "SERVER_UNIFORM"})
  void incrementalRebalanceLetsMembersReadWhatTheyKeep(Assignor assignor) {
    String topic = scene.topic("orders", 6);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker quick = holdUpARebalance(crew);

    fill(topic, 6, 1);
    crew.pollUntil(() -> quick.received().size() >= 2);

    assertThat(quick.owned).hasSizeGreaterThanOrEqualTo(2);
    assertThat(crew.describe().groupState())
        .isNotEqualTo(org.apache.kafka.common.GroupState.STABLE);
    crew.workers.forEach(worker -> worker.stalled = false);
    crew.settle(6);
  }

  @UnderBothProtocols
  void uncommittedBatchGoesToTheNextOwnerAgain(Assignor assignor) {
    String topic = scene.topic("orders", 1);
    fill(topic, 1, 12);

    assertThat(duplicatesAfterACrash(assignor, topic, 2)).containsExactly("0:2", "0:3");
    assertThat(duplicatesAfterACrash(assignor, topic, 5))
        .containsExactly("0:5", "0:6", "0:7", "0:8", "0:9");
  }

  @UnderBothProtocols
  void committingBeforeProcessingLosesTheRestOfTheBatch(Assignor assignor) {
    String topic = scene.topic("orders", 1);
    fill(topic, 1, 5);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker first = crew.join("max.poll.records", 3);
    crew.pollUntil(() -> !first.batches.isEmpty());
    first.consumer.commitSync();
    List<String> processed = new ArrayList<>(first.received().subList(0, 1));

    crew.leave(first);
    Worker next = crew.join();
    crew.pollUntil(() -> next.received().contains("0:4"));

    processed.addAll(next.received());
    assertThat(processed).containsExactly("0:0", "0:3", "0:4");
  }

  @UnderBothProtocols
  void backlogOfThePauseArrivesInOnePoll(Assignor assignor) {
    String topic = scene.topic("orders", 2);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker busy = crew.join();
    crew.settle(2);
    busy.stalled = true;
    Worker newcomer = crew.join();
    crew.pollUntil(() -> crew.describe().members().size() == 2);

    fill(topic, 2, 300);
    busy.stalled = false;
    crew.pollUntil(() -> !newcomer.batches.isEmpty());

    assertThat(newcomer.batches.get(0)).hasSize(300);
  }

  @UnderBothProtocols
  void morePartitionsAndMembersDrainABacklogInFewerPolls(Assignor assignor) {
    assertThat(pollsOfTheBusiestMember(assignor, 1)).isEqualTo(12);
    assertThat(pollsOfTheBusiestMember(assignor, 4)).isEqualTo(3);
  }

  /** Starts a rebalance that a stalled member holds up. Returns a member that does its part. */
  private static Worker holdUpARebalance(Crew crew) {
    Worker quick = crew.join();
    Worker slow = crew.join();
    crew.settle(6);
    slow.stalled = true;
    crew.join();
    crew.pollUntil(() -> crew.describe().members().size() == 3);
    return quick;
  }

  private List<String> duplicatesAfterACrash(Assignor assignor, String topic, int batchSize) {
    Crew crew = new Crew(scene, "batches-of-" + batchSize, assignor, topic);
    Worker first = crew.join("max.poll.records", batchSize);
    crew.pollUntil(() -> first.batches.size() == 1);
    first.consumer.commitSync();
    crew.pollUntil(() -> first.batches.size() == 2);
    crew.leave(first);
    Worker next = crew.join();
    crew.pollUntil(() -> next.received().contains("0:11"));
    return next.received().stream().filter(first.received()::contains).toList();
  }

  private int pollsOfTheBusiestMember(Assignor assignor, int width) {
    String topic = scene.topic("orders-" + width, width);
    Crew crew = new Crew(scene, "width-" + width, assignor, topic);
    List<Worker> workers = crew.joinAll(width, "max.poll.records", 10);
    crew.settle(width);
    fill(topic, width, 120 / width);
    crew.pollUntil(() -> crew.received().size() == 120);
    return workers.stream().mapToInt(worker -> worker.batches.size()).max().orElseThrow();
  }
}
