package dev.embeddedbroker.internal.api.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.shared.text.TopicText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.jspecify.annotations.Nullable;

/**
 * Metadata, with topic ids (KIP-516), authorized operations (KIP-430) and creation on first use.
 */
public final class MetadataHandler implements Handler<MetadataRequestData, MetadataResponseData> {
  private static final int FIRST_VERSION_WITH_IDS = 12;

  private final Cluster cluster;
  private final Settings broker;
  private final Access access;
  private final boolean createsBeforeReply;

  public MetadataHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.broker = domain.configs().broker();
    this.access = domain.access();
    this.createsBeforeReply = !domain.configs().kafkaDefaults();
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
                  .setHost(node.addressFor(caller.peer()).host())
                  .setPort(node.addressFor(caller.peer()).port())
                  .setRack(node.rack()));
    }
    response.topics().addAll(topics(request, caller));
    if (request.includeClusterAuthorizedOperations()) {
      response.setClusterAuthorizedOperations(
          access.allowsOnCluster(caller, Operation.DESCRIBE)
              ? access.authorizedOperations(caller, Resource.CLUSTER, Resource.CLUSTER_NAME)
              : 0);
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(MetadataRequestData request, Caller caller) {
    if (request.topics() == null) {
      return Subject.NONE;
    }
    List<String> names = new ArrayList<>();
    for (var wanted : request.topics()) {
      ClusterTopic topic = cluster.topic(wanted.topicId());
      String name = topic != null ? topic.name() : wanted.name();
      if (name != null) {
        names.add(name);
      }
    }
    return Subject.NONE.withTopics(names);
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

  private List<MetadataResponseTopic> topics(MetadataRequestData request, Caller caller) {
    if (request.topics() == null || (request.topics().isEmpty() && caller.version() == 0)) {
      return cluster.topics().stream()
          .filter(topic -> mayDescribe(topic.name(), caller))
          .map(topic -> withOperations(describe(topic, caller), request, caller))
          .toList();
    }
    Set<Uuid> ids = new LinkedHashSet<>();
    Set<@Nullable String> names = new LinkedHashSet<>();
    for (var wanted : request.topics()) {
      ids.add(wanted.topicId());
      names.add(wanted.name());
    }
    ids.remove(Uuid.ZERO_UUID);
    if (caller.version() < FIRST_VERSION_WITH_IDS && (!ids.isEmpty() || names.contains(null))) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    // One id in a request makes Kafka ignore all of its names.
    if (!ids.isEmpty()) {
      return ids.stream().map(id -> byId(id, request, caller)).toList();
    }
    if (names.contains(null)) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    return names.stream().map(name -> byName(name, request, caller)).toList();
  }

  private MetadataResponseTopic byId(Uuid id, MetadataRequestData request, Caller caller) {
    ClusterTopic topic = cluster.topic(id);
    if (topic == null) {
      return failed(null, ErrorCode.UNKNOWN_TOPIC_ID).setTopicId(id);
    }
    return mayDescribe(topic.name(), caller)
        ? withOperations(describe(topic, caller), request, caller)
        : failed(null, ErrorCode.TOPIC_AUTHORIZATION_FAILED).setTopicId(id);
  }

  private MetadataResponseTopic byName(String name, MetadataRequestData request, Caller caller) {
    if (!mayDescribe(name, caller)) {
      return failed(name, ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    }
    ClusterTopic topic = cluster.topic(name);
    if (topic == null
        && request.allowAutoTopicCreation()
        && broker.getBoolean("auto.create.topics.enable")) {
      if (!access.allowsOnCluster(caller, Operation.CREATE)
          && !access.allows(caller, Operation.CREATE, Resource.TOPIC, name)) {
        return missing(name, ErrorCode.TOPIC_AUTHORIZATION_FAILED);
      }
      try {
        ClusterTopic created =
            name.equals(TopicNames.METADATA_LOG) ? null : cluster.autoCreateTopic(name);
        topic = createsBeforeReply ? created : null;
      } catch (Refusal refused) {
        // Kafka creates the topic in the background, so its client never learns why that failed.
        // At a limit of ours, this is the one code on which clients stop asking.
        if (refused.error() == ErrorCode.POLICY_VIOLATION) {
          return missing(name, ErrorCode.INVALID_TOPIC_EXCEPTION);
        }
      }
    }
    ErrorCode absent =
        TopicText.isValidName(name)
            ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
            : ErrorCode.INVALID_TOPIC_EXCEPTION;
    return withOperations(
        topic != null ? describe(topic, caller) : missing(name, absent), request, caller);
  }

  private boolean mayDescribe(String topic, Caller caller) {
    return access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic);
  }

  private MetadataResponseTopic withOperations(
      MetadataResponseTopic topic, MetadataRequestData request, Caller caller) {
    return request.includeTopicAuthorizedOperations()
        ? topic.setTopicAuthorizedOperations(
            access.authorizedOperations(caller, Resource.TOPIC, topic.name()))
        : topic;
  }

  private MetadataResponseTopic describe(ClusterTopic topic, Caller caller) {
    return new MetadataResponseTopic()
        .setName(topic.name())
        .setTopicId(topic.id())
        .setIsInternal(topic.isInternal())
        .setPartitions(
            topic.partitions().stream().map(partition -> describe(partition, caller)).toList());
  }

  private MetadataResponsePartition describe(Partition partition, Caller caller) {
    List<Integer> offline = cluster.offlineReplicas(partition);
    var described =
        new MetadataResponsePartition()
            .setPartitionIndex(partition.index())
            .setLeaderId(partition.leader())
            .setLeaderEpoch(partition.leaderEpoch())
            .setReplicaNodes(partition.replicas())
            .setIsrNodes(partition.inSyncReplicas())
            .setOfflineReplicas(offline);
    // Clients of version 0 fail on a replica that is not among the response's brokers.
    if (caller.version() == 0 && !offline.isEmpty()) {
      described
          .setErrorCode(ErrorCode.REPLICA_NOT_AVAILABLE.code())
          .setReplicaNodes(partition.replicas().stream().filter(cluster::isRunning).toList())
          .setIsrNodes(partition.inSyncReplicas().stream().filter(cluster::isRunning).toList());
    }
    if (partition.leader() == Partition.NO_LEADER) {
      described.setErrorCode(ErrorCode.LEADER_NOT_AVAILABLE.code());
    }
    return described;
  }

  private static MetadataResponseTopic missing(String name, ErrorCode error) {
    return failed(name, error).setIsInternal(InternalTopic.named(name) != null);
  }

  private static MetadataResponseTopic failed(@Nullable String name, ErrorCode error) {
    return new MetadataResponseTopic().setName(name).setErrorCode(error.code());
  }
}
