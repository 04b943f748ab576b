package dev.embeddedbroker.internal.api.consumer;

import static dev.embeddedbroker.internal.api.groups.HeartbeatRules.require;
import static dev.embeddedbroker.internal.api.groups.HeartbeatRules.requireNotBlank;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroups;
import dev.embeddedbroker.internal.group.consumer.Heartbeat;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;

/** ConsumerGroupHeartbeat (KIP-848). From version 1 a client makes its own id (KIP-1082). */
public final class ConsumerGroupHeartbeatHandler
    implements Handler<ConsumerGroupHeartbeatRequestData, ConsumerGroupHeartbeatResponseData> {
  private final Domain domain;
  private final ConsumerGroups groups;

  public ConsumerGroupHeartbeatHandler(Domain domain) {
    this.domain = domain;
    this.groups = new ConsumerGroups(domain.groups());
  }

  @Override
  public ConsumerGroupHeartbeatRequestData newRequest() {
    return new ConsumerGroupHeartbeatRequestData();
  }

  @Override
  public Reply<ConsumerGroupHeartbeatResponseData> handle(
      ConsumerGroupHeartbeatRequestData request, Caller caller) {
    ConsumerProtocolSwitch.requireOn(domain);
    domain.access().require(caller, Operation.READ, Resource.GROUP, request.groupId());
    for (String topic : topicsOf(request)) {
      domain.access().require(caller, Operation.DESCRIBE, Resource.TOPIC, topic);
    }
    validate(request, caller.version());
    groups.checkAssignor(request.serverAssignor());
    domain.groups().requireCoordinator(request.groupId(), caller);

    Heartbeat.Answer answer = groups.heartbeat(request.groupId(), heartbeatOf(request, caller));
    var response =
        new ConsumerGroupHeartbeatResponseData()
            .setMemberId(answer.memberId())
            .setMemberEpoch(answer.epoch())
            .setHeartbeatIntervalMs(answer.interval());
    if (answer.assignment() != null) {
      response.setAssignment(
          new ConsumerGroupHeartbeatResponseData.Assignment()
              .setTopicPartitions(
                  PartitionKey.perTopic(
                      answer.assignment(),
                      (topicId, indexes) ->
                          new ConsumerGroupHeartbeatResponseData.TopicPartitions()
                              .setTopicId(topicId)
                              .setPartitions(indexes))));
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(ConsumerGroupHeartbeatRequestData request, Caller caller) {
    return Subject.group(request.groupId());
  }

  @Override
  public Reply<ConsumerGroupHeartbeatResponseData> refuse(
      ConsumerGroupHeartbeatRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new ConsumerGroupHeartbeatResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }

  private Heartbeat heartbeatOf(ConsumerGroupHeartbeatRequestData request, Caller caller) {
    Set<PartitionKey> owned = null;
    if (request.topicPartitions() != null) {
      owned = new HashSet<>();
      for (var topic : request.topicPartitions()) {
        owned.addAll(PartitionKey.of(topic.topicId(), topic.partitions()));
      }
    }
    boolean needsId = request.memberId().isEmpty() && request.memberEpoch() == Epochs.JOIN;
    return new Heartbeat(
        caller,
        needsId ? Ids.randomUuid().toString() : request.memberId(),
        request.memberEpoch(),
        request.instanceId(),
        request.rackId(),
        request.rebalanceTimeoutMs(),
        request.subscribedTopicNames(),
        request.subscribedTopicRegex(),
        request.serverAssignor(),
        owned,
        topic -> domain.access().allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic));
  }

  private static List<String> topicsOf(ConsumerGroupHeartbeatRequestData request) {
    return Objects.requireNonNullElse(request.subscribedTopicNames(), List.of());
  }

  private static void validate(ConsumerGroupHeartbeatRequestData request, short version) {
    int epoch = request.memberEpoch();
    if (version >= 1 || epoch > 0 || epoch == Epochs.LEAVE) {
      requireNotBlank(request.memberId(), "MemberId");
    }
    requireNotBlank(request.groupId(), "GroupId");
    requireNotBlank(request.instanceId(), "InstanceId");
    requireNotBlank(request.rackId(), "RackId");
    if (epoch == Epochs.JOIN) {
      require(
          request.rebalanceTimeoutMs() != -1,
          "RebalanceTimeoutMs must be provided in first request.");
      require(
          request.topicPartitions() != null && request.topicPartitions().isEmpty(),
          "TopicPartitions must be empty when (re-)joining.");
      require(
          request.subscribedTopicNames() != null || request.subscribedTopicRegex() != null,
          "Either SubscribedTopicNames or SubscribedTopicRegex must be non-null when (re-)joining.");
    }
    require(
        epoch != Epochs.LEAVE_FOR_NOW || request.instanceId() != null, "InstanceId can't be null.");
    require(epoch >= Epochs.LEAVE_FOR_NOW, "MemberEpoch is invalid.");
  }
}
