package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A rolling change of {@code group.protocol}, and its roll-back. */
class GroupMigrationScenario extends GroupScenarioBase {
  private static final int PARTITIONS = 4;

  @ParameterizedTest
  @EnumSource(names = {"RANGE", "COOPERATIVE_STICKY"})
  void liveGroupChangesProtocolAndBackWithNoRecordLostOrRepeated(Assignor classic) {
    String topic = scene.topic("orders", PARTITIONS);
    Crew crew = new Crew(scene, "billing", classic, topic);
    List<Worker> everyone = new ArrayList<>(crew.joinAll(2));
    crew.settle(PARTITIONS);
    var producer = scene.producer();
    List<String> sent = new ArrayList<>();
    List<GroupType> types = new ArrayList<>();

    for (Assignor next :
        List.of(Assignor.SERVER_UNIFORM, Assignor.SERVER_UNIFORM, classic, classic)) {
      everyone.add(crew.joinWith(next));
      crew.settle(PARTITIONS);
      crew.leave(crew.workers.get(0));
      crew.settle(PARTITIONS);
      types.add(crew.describe().type());

      for (int partition = 0; partition < PARTITIONS; partition++) {
        sent.add("record-" + sent.size());
        Scene.get(
            producer.send(new ProducerRecord<>(topic, partition, null, sent.get(sent.size() - 1))));
      }
      crew.pollUntil(
          () -> crew.received().containsAll(sent.subList(sent.size() - PARTITIONS, sent.size())));
      crew.workers.forEach(worker -> worker.consumer.commitSync());
    }

    assertThat(types)
        .containsExactly(
            GroupType.CONSUMER, GroupType.CONSUMER, GroupType.CONSUMER, GroupType.CLASSIC);
    assertThat(everyone).flatMap(Worker::received).containsExactlyInAnyOrderElementsOf(sent);
    assertThat(everyone).flatMap(worker -> worker.lost).isEmpty();
    assertThat(crew.ownedTwice).isEmpty();
  }

  @Test
  void cooperativeMemberThatHearsOfTheUpgradeLastLeavesInGoodOrder() {
    Crew crew = new Crew(scene, "billing", Assignor.COOPERATIVE_STICKY, scene.topic("orders", 1));
    Worker late = crew.join("heartbeat.interval.ms", 1_000);
    crew.settle(1);
    crew.joinWith(Assignor.SERVER_UNIFORM);
    crew.settle(1);

    crew.leave(late);

    assertThat(late.lost).isEmpty();
    assertThat(late.revoked).hasSize(1);
  }
}
