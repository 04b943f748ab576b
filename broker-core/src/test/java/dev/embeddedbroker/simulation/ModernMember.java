package dev.embeddedbroker.simulation;

import dev.embeddedbroker.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;

/** A member of the consumer protocol (KIP-848), which takes its time over revocations. */
final class ModernMember extends GroupMember {
  private final String instanceId;
  private final String assignor;
  private Set<Integer> target = Set.of();
  private int epoch;

  ModernMember(Simulation sim, int number) {
    super(sim);
    memberId = "member-" + number;
    instanceId = random.nextInt(3) == 0 ? sim.freeInstanceId() : null;
    assignor = random.nextBoolean() ? "range" : "uniform";
  }

  String instanceId() {
    return instanceId;
  }

  @Override
  void act() {
    if (leaving) {
      owned.clear();
      send(
          coordinator(),
          heartbeat().setMemberEpoch(instanceId == null ? -1 : -2),
          1,
          response -> gone = true);
      return;
    }
    if (random.nextBoolean()) {
      owned.retainAll(target);
    }
    if (!commitsNow(epoch)) {
      var partitions =
          new ConsumerGroupHeartbeatRequestData.TopicPartitions()
              .setTopicId(sim.cluster.topic(Simulation.INPUT).id())
              .setPartitions(List.copyOf(owned));
      send(
          coordinator(),
          heartbeat()
              .setMemberEpoch(epoch)
              .setRebalanceTimeoutMs(Simulation.TIMEOUT)
              .setServerAssignor(assignor)
              .setSubscribedTopicNames(List.of(Simulation.INPUT))
              .setTopicPartitions(owned.isEmpty() ? List.of() : List.of(partitions)),
          1,
          this::heard);
    }
  }

  private ConsumerGroupHeartbeatRequestData heartbeat() {
    return new ConsumerGroupHeartbeatRequestData()
        .setGroupId(Simulation.GROUP)
        .setMemberId(memberId)
        .setInstanceId(instanceId);
  }

  private void heard(ConsumerGroupHeartbeatResponseData response) {
    switch (ErrorCode.of(response.errorCode())) {
      case NONE -> {
        epoch = response.memberEpoch();
        if (response.assignment() != null) {
          target = new TreeSet<>();
          response
              .assignment()
              .topicPartitions()
              .forEach(topic -> target.addAll(topic.partitions()));
          owned.addAll(target);
        }
      }
      case FENCED_MEMBER_EPOCH,
          UNKNOWN_MEMBER_ID,
          FENCED_INSTANCE_ID,
          UNRELEASED_INSTANCE_ID,
          GROUP_ID_NOT_FOUND -> {
        epoch = 0;
        owned.clear();
        target = Set.of();
      }
      case NOT_COORDINATOR, COORDINATOR_NOT_AVAILABLE -> {}
      default -> throw unexpected(response);
    }
  }
}
