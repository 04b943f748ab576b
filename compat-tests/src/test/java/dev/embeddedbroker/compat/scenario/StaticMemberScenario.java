package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.UnreleasedInstanceIdException;
import org.junit.jupiter.api.Test;

/** Members with a {@code group.instance.id}. */
class StaticMemberScenario extends GroupScenarioBase {
  @UnderBothProtocols
  void restartGetsTheSamePartitionsAndDisturbsNoOne(Assignor assignor) {
    Crew crew = new Crew(scene, "billing", assignor, scene.topic("orders", 4));
    Worker bystander = crew.join("group.instance.id", "a");
    Worker old = crew.join("group.instance.id", "b");
    crew.settle(4);
    Set<TopicPartition> partitions = Set.copyOf(old.owned);
    bystander.revoked.clear();

    crew.leave(old);
    Worker restarted = crew.join("group.instance.id", "b");
    crew.pollUntil(() -> !restarted.owned.isEmpty());

    assertThat(restarted.owned).isEqualTo(partitions);
    assertThat(bystander.revoked).isEmpty();
    assertThat(crew.describe().members()).hasSize(2);
  }

  @Test
  void classicNewcomerFencesTheHolderOfItsInstanceId() {
    Crew crew = new Crew(scene, "billing", Assignor.RANGE, scene.topic("orders", 1));
    Worker old = crew.join("group.instance.id", "a");
    crew.settle(1);
    old.stalled = true;

    Worker twin = crew.join("group.instance.id", "a");
    crew.pollUntil(() -> !twin.owned.isEmpty());

    old.stalled = false;
    assertThatThrownBy(() -> crew.pollUntil(() -> false))
        .isInstanceOf(FencedInstanceIdException.class);
  }

  @Test
  void consumerProtocolNewcomerIsRefusedWhileItsInstanceIdIsInUse() {
    Crew crew = new Crew(scene, "billing", Assignor.SERVER_UNIFORM, scene.topic("orders", 1));
    Worker holder = crew.join("group.instance.id", "a");
    crew.settle(1);

    crew.join("group.instance.id", "a");

    assertThatThrownBy(() -> crew.pollUntil(() -> false))
        .isInstanceOf(UnreleasedInstanceIdException.class);
    assertThat(crew.assignments()).containsOnlyKeys(holder.name);
  }

  @UnderBothProtocols
  void adminRemovesAStaticMemberThatWillNotReturn(Assignor assignor) {
    Crew crew = new Crew(scene, "billing", assignor, scene.topic("orders", 2));
    Worker survivor = crew.join("group.instance.id", "a");
    Worker gone = crew.join("group.instance.id", "b");
    crew.settle(2);
    crew.leave(gone);

    var removal = new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("b")));
    Scene.get(scene.admin().removeMembersFromConsumerGroup(crew.group, removal).all());

    crew.settle(2);
    assertThat(survivor.owned).hasSize(2);
  }
}
