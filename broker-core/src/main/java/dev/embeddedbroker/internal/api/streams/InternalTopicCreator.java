package dev.embeddedbroker.internal.api.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.topics.CreateTopicsHandler;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicInfo;

/**
 * Creates repartition and changelog topics in the name of the member whose heartbeat found them
 * missing.
 */
final class InternalTopicCreator {
  private static final short CREATE_TOPICS_VERSION = 7;
  private static final short DEFAULT_REPLICATION = -1;
  private static final int FAILURES_SHOWN = 3;

  private final Access access;
  private final CreateTopicsHandler creator;

  InternalTopicCreator(Domain domain) {
    this.access = domain.access();
    this.creator = new CreateTopicsHandler(domain);
  }

  /** Returns what went wrong, as an addition to the member's status: nothing if all went well. */
  String create(List<TopicInfo> topics, Caller caller) {
    if (!access.allowsOnCluster(caller, Operation.CREATE)) {
      List<String> denied =
          topics.stream()
              .map(TopicInfo::name)
              .filter(name -> !access.allows(caller, Operation.CREATE, Resource.TOPIC, name))
              .toList();
      if (!denied.isEmpty()) {
        return "; Unauthorized to CREATE on topics " + String.join(", ", denied) + ".";
      }
    }
    List<String> failures =
        failuresOf(topics, new Caller(caller.peer(), caller.clientId(), CREATE_TOPICS_VERSION));
    if (failures.isEmpty()) {
      return "";
    }
    int unshown = failures.size() - FAILURES_SHOWN;
    return "; Creation failed: "
        + failures.stream().limit(FAILURES_SHOWN).collect(Collectors.joining(", "))
        + (unshown > 0 ? " and " + unshown + " more." : ".");
  }

  private List<String> failuresOf(List<TopicInfo> topics, Caller caller) {
    var request = new CreateTopicsRequestData();
    topics.forEach(topic -> request.topics().add(creatable(topic)));
    try {
      return creator.createAll(request, caller).topics().stream()
          .filter(result -> result.errorCode() != ErrorCode.NONE.code())
          .map(result -> result.name() + " (" + result.errorMessage() + ")")
          .toList();
    } catch (Refusal refusal) {
      return topics.stream()
          .map(topic -> topic.name() + " (" + refusal.messageOrStock() + ")")
          .toList();
    }
  }

  private static CreatableTopic creatable(TopicInfo topic) {
    var creatable =
        new CreatableTopic()
            .setName(topic.name())
            .setNumPartitions(topic.partitions())
            .setReplicationFactor(
                topic.replicationFactor() == 0 ? DEFAULT_REPLICATION : topic.replicationFactor());
    topic
        .topicConfigs()
        .forEach(
            config ->
                creatable
                    .configs()
                    .add(
                        new CreatableTopicConfig().setName(config.key()).setValue(config.value())));
    return creatable;
  }
}
