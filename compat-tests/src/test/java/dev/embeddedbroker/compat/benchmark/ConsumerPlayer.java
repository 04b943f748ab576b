package dev.embeddedbroker.compat.benchmark;

import java.io.IOException;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;

/**
 * A member of a {@link LargeGroup} under KIP-848. Like a real one, it confirms a change at once.
 */
final class ConsumerPlayer {
  private ConsumerPlayer() {}

  static void play(LargeGroup group, RawClient client) throws IOException, InterruptedException {
    String id = Uuid.randomUuid().toString();
    ConsumerGroupHeartbeatRequestData request =
        new ConsumerGroupHeartbeatRequestData()
            .setRebalanceTimeoutMs(300_000)
            .setSubscribedTopicNames(List.of(Contender.TOPIC))
            .setTopicPartitions(List.of());
    int pause;
    do {
      ConsumerGroupHeartbeatResponseData response =
          client.call(
              request.setGroupId(group.id).setMemberId(id),
              1,
              new ConsumerGroupHeartbeatResponseData());
      RawClient.requireSuccess(response.errorCode());
      request = new ConsumerGroupHeartbeatRequestData().setMemberEpoch(response.memberEpoch());
      pause = response.heartbeatIntervalMs();
      if (response.assignment() != null) {
        var topics = response.assignment().topicPartitions();
        group.owns(client, topics.isEmpty() ? List.of() : topics.get(0).partitions());
        request.setTopicPartitions(
            topics.stream()
                .map(
                    topic ->
                        new ConsumerGroupHeartbeatRequestData.TopicPartitions()
                            .setTopicId(topic.topicId())
                            .setPartitions(topic.partitions()))
                .toList());
        pause = 0;
      }
    } while (group.goesOnAfter(pause));
  }
}
