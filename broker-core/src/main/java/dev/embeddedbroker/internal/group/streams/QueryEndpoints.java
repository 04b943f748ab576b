package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.PartitionId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Endpoint;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.EndpointToPartitions;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.TopicPartition;

/** Tells a member which instance has the state of which partition, for interactive queries. */
final class QueryEndpoints {
  private QueryEndpoints() {}

  /** One entry for each member with an endpoint. The asker's comes last, as in Kafka. */
  static List<EndpointToPartitions> of(StreamsGroup group, StreamsMember asker) {
    List<EndpointToPartitions> entries = new ArrayList<>();
    Stream<StreamsMember> others = group.members.all().stream().filter(member -> member != asker);
    for (StreamsMember member : Stream.concat(others, Stream.of(asker)).toList()) {
      StreamsProfile.Endpoint endpoint = member.profile.endpoint();
      if (endpoint != null) {
        entries.add(
            new EndpointToPartitions()
                .setUserEndpoint(new Endpoint().setHost(endpoint.host()).setPort(endpoint.port()))
                .setActivePartitions(partitions(group, member.assigned().active()))
                .setStandbyPartitions(partitions(group, member.assigned().standby())));
      }
    }
    return entries;
  }

  private static List<TopicPartition> partitions(StreamsGroup group, Set<TaskKey> tasks) {
    Map<String, TopicPartition> byTopic = new LinkedHashMap<>();
    for (PartitionId id : group.topology.partitionsOf(tasks, group.groups.cluster())) {
      byTopic
          .computeIfAbsent(id.topic(), topic -> new TopicPartition().setTopic(topic))
          .partitions()
          .add(id.partition());
    }
    return List.copyOf(byTopic.values());
  }
}
