package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;

/** A group of hundreds of real consumers. Their threads would starve any test beside it. */
@Isolated
@Tag("soak")
class LargeGroupScenario extends GroupScenarioBase {
  private static final int MEMBERS = 200;
  private static final int PARTITIONS = 20;

  @UnderBothProtocols
  void hundredsOfMembersSettleAndRebalanceAgain(Assignor assignor) {
    Crew crew = new Crew(scene, "billing", assignor, scene.topic("orders", PARTITIONS));
    // Every poll wakes a thread of the client, and hundreds of those starve a small machine.
    crew.pace = Duration.ofMillis(100);
    if (assignor.isClassic()) {
      crew.joinAll(
          MEMBERS,
          "heartbeat.interval.ms",
          1_000,
          "fetch.max.wait.ms",
          500,
          "retry.backoff.ms",
          500);
    } else {
      crew.setGroupConfig("consumer.heartbeat.interval.ms", 1_000);
      // Each has a network thread of its own, which is busiest until it has joined.
      while (crew.workers.size() < MEMBERS) {
        List<Worker> wave = crew.joinAll(5, "fetch.max.wait.ms", 500, "retry.backoff.ms", 500);
        wave.forEach(Worker::poll);
        Scene.waitUntil(
            () ->
                wave.stream()
                    .allMatch(worker -> worker.consumer.groupMetadata().generationId() > 0));
      }
    }
    crew.settle(PARTITIONS);

    crew.leave(
        crew.workers.stream().filter(worker -> !worker.owned.isEmpty()).findFirst().orElseThrow());
    crew.settle(PARTITIONS);

    assertThat(crew.assignments()).hasSize(MEMBERS - 1);
    assertThat(crew.workers).filteredOn(worker -> worker.owned.size() == 1).hasSize(PARTITIONS);
    assertThat(crew.ownedTwice).isEmpty();
    crew.workers.forEach(worker -> worker.consumer.close(CloseOptions.timeout(Duration.ZERO)));
  }
}
