package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.PATIENCE;
import static dev.embeddedbroker.compat.scenario.Scene.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker
class StreamsGroupScenario {
  @Test
  void aStandbyAnswersQueriesAndTakesOver(Broker broker, @TempDir Path state) throws Exception {
    try (Scene scene = new Scene(broker)) {
      scene.closing(() -> Tally.deleteInternalTopics(scene));
      String words = scene.topic("words", 2);
      Group group = broker.group(scene.name("tally"));
      Scene.get(
          scene
              .admin()
              .incrementalAlterConfigs(
                  Map.of(
                      new ConfigResource(ConfigResource.Type.GROUP, group.id()),
                      List.of(
                          new AlterConfigOp(
                              new ConfigEntry("streams.num.standby.replicas", "1"),
                              AlterConfigOp.OpType.SET))))
              .all());
      Tally east = new Tally(scene, "east", state);
      Tally west = new Tally(scene, "west", state);

      List<Member> members = group.awaitStable(2, PATIENCE);
      String repartition = Tally.repartitionTopic(scene);
      PartitionId[] inputs = {
        new PartitionId(words, 0),
        new PartitionId(words, 1),
        new PartitionId(repartition, 0),
        new PartitionId(repartition, 1)
      };
      assertThat(members).allSatisfy(member -> assertThat(member.assignment()).hasSize(2));
      assertThat(members).flatMap(Member::assignment).containsExactlyInAnyOrder(inputs);

      scene.send(words, 0, "tea", "milk", "tea");
      scene.send(words, 1, "tea", "sugar");
      for (Tally instance : List.of(east, west)) {
        waitUntil(() -> instance.count("tea") == 3 && instance.count("milk") == 1);
        waitUntil(() -> instance.hostsOf("tea").size() == 2);
      }
      assertThat(east.hostsOf("tea")).containsExactlyInAnyOrder("east.invalid", "west.invalid");
      waitUntil(() -> east.hostsOf("tea").equals(west.hostsOf("tea")));
      group.awaitCaughtUp(PATIENCE);
      assertThat(group.committedOffsets())
          .containsEntry(inputs[0], 3L)
          .containsEntry(inputs[1], 2L);

      east.close();
      Member survivor = group.awaitStable(1, PATIENCE).get(0);
      assertThat(survivor.clientId()).startsWith("west");
      assertThat(survivor.assignment()).containsExactlyInAnyOrder(inputs);
      scene.send(words, 1, "tea");
      waitUntil(() -> west.count("tea") == 4);
      group.awaitCaughtUp(PATIENCE);

      west.close();
      group.awaitStable(0, PATIENCE);
      scene.send(words, 0, "tea", "tea");
      assertThat(group.exists()).isTrue();
      assertThat(group.lag()).isEqualTo(2);
      assertThat(east.seen.size() + west.seen.size()).isEqualTo(6);
      assertThat(List.of(east.failures, west.failures)).allMatch(List::isEmpty);
    }
  }

  @Test
  void oneInstanceCanStopThemAll(Broker broker, @TempDir Path state) throws Exception {
    try (Scene scene = new Scene(broker)) {
      scene.closing(() -> Tally.deleteInternalTopics(scene));
      String words = scene.topic("words", 2);
      List<Tally> instances =
          List.of(new Tally(scene, "east", state), new Tally(scene, "west", state));
      broker.group(scene.name("tally")).awaitStable(2, PATIENCE);

      scene.send(words, 0, Tally.POISON);

      waitUntil(() -> instances.stream().allMatch(Tally::hasFailed));
    }
  }
}
