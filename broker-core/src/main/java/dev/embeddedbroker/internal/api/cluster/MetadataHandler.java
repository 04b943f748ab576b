package dev.embeddedbroker.internal.api.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Access;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
import java.util.LinkedHashSet;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.jspecify.annotations.Nullable;

/** Metadata, with topic ids (KIP-516) and creation on first use. */
public final class MetadataHandler implements Handler<MetadataRequestData, MetadataResponseData> {
  private final Cluster cluster;
  private final Settings broker;
  private final Access access;

  public MetadataHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.broker = domain.configs().broker();
    this.access = domain.access();
  }

  @Override
  public MetadataRequestData newRequest() {
    return new MetadataRequestData();
  }

  @Override
  public Reply<MetadataResponseData> handle(MetadataRequestData request, Caller caller) {
    MetadataResponseData response =
        new MetadataResponseData().setClusterId(cluster.id()).setControllerId(caller.nodeId());
    for (ClusterNode node : cluster.runningNodes()) {
      response
          .brokers()
          .add(
              new MetadataResponseData.MetadataResponseBroker()
                  .setNodeId(node.id())
                  .setHost(node.host())
                  .setPort(node.port()));
    }
    if (request.topics() == null || (request.topics().isEmpty() && caller.version() == 0)) {
      for (ClusterTopic topic : cluster.topics()) {
        if (access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic.name())) {
          response.topics().add(describe(topic));
        }
      }
    } else {
      for (MetadataRequestData.MetadataRequestTopic wanted :
          new LinkedHashSet<>(request.topics())) {
        response.topics().add(lookUp(wanted, request, caller));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(MetadataRequestData request, Caller caller) {
    return request.topics() == null
        ? Subject.NONE
        : Subject.NONE.withTopics(
            request.topics().stream().map(topic -> topic.name()).filter(Objects::nonNull).toList());
  }

  @Override
  public Reply<MetadataResponseData> refuse(
      MetadataRequestData request, Caller caller, Refusal refusal) {
    MetadataResponseData response = new MetadataResponseData().setErrorCode(refusal.code());
    if (request.topics() != null) {
      request
          .topics()
          .forEach(
              topic ->
                  response
                      .topics()
                      .add(
                          failed(Objects.requireNonNullElse(topic.name(), ""), refusal.error())
                              .setTopicId(topic.topicId())));
    }
    return Reply.now(response);
  }

  private MetadataResponseData.MetadataResponseTopic lookUp(
      MetadataRequestData.MetadataRequestTopic wanted, MetadataRequestData request, Caller caller) {
    String name = wanted.name();
    if (name == null || !wanted.topicId().equals(Uuid.ZERO_UUID)) {
      if (caller.version() < 12) {
        throw new Refusal(ErrorCode.INVALID_REQUEST);
      }
      ClusterTopic topic = cluster.topic(wanted.topicId());
      if (topic == null) {
        return failed(null, ErrorCode.UNKNOWN_TOPIC_ID).setTopicId(wanted.topicId());
      }
      name = topic.name();
    }
    if (!access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, name)) {
      return failed(wanted.name(), ErrorCode.TOPIC_AUTHORIZATION_FAILED)
          .setTopicId(wanted.topicId());
    }
    ClusterTopic topic = cluster.topic(name);
    if (topic != null) {
      return describe(topic);
    }
    if (!TopicNames.isValid(name)) {
      return failed(name, ErrorCode.INVALID_TOPIC_EXCEPTION);
    }
    boolean create =
        request.allowAutoTopicCreation() && broker.getBoolean("auto.create.topics.enable");
    return create
        ? describe(cluster.autoCreateTopic(name))
        : failed(name, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
  }

  private static MetadataResponseData.MetadataResponseTopic describe(ClusterTopic topic) {
    var described =
        new MetadataResponseData.MetadataResponseTopic()
            .setName(topic.name())
            .setTopicId(topic.id())
            .setIsInternal(topic.isInternal());
    for (Partition partition : topic.partitions()) {
      described
          .partitions()
          .add(
              new MetadataResponseData.MetadataResponsePartition()
                  .setPartitionIndex(partition.index())
                  .setLeaderId(partition.leader())
                  .setLeaderEpoch(partition.leaderEpoch())
                  .setReplicaNodes(partition.replicas())
                  .setIsrNodes(partition.inSyncReplicas()));
    }
    return described;
  }

  private static MetadataResponseData.MetadataResponseTopic failed(
      @Nullable String name, ErrorCode error) {
    return new MetadataResponseData.MetadataResponseTopic()
        .setName(name)
        .setErrorCode(error.code());
  }
}
