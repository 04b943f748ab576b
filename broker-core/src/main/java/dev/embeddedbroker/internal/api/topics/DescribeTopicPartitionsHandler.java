package dev.embeddedbroker.internal.api.topics;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.shared.text.TopicText;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponsePartition;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;

/** DescribeTopicPartitions: topics in the order of their names, a page at a time (KIP-966). */
public final class DescribeTopicPartitionsHandler
    implements Handler<DescribeTopicPartitionsRequestData, DescribeTopicPartitionsResponseData> {
  private final Cluster cluster;
  private final Settings broker;
  private final Access access;

  public DescribeTopicPartitionsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.broker = domain.configs().broker();
    this.access = domain.access();
  }

  @Override
  public DescribeTopicPartitionsRequestData newRequest() {
    return new DescribeTopicPartitionsRequestData();
  }

  @Override
  public Reply<DescribeTopicPartitionsResponseData> handle(
      DescribeTopicPartitionsRequestData request, Caller caller) {
    boolean all = request.topics().isEmpty();
    NavigableSet<String> names =
        new TreeSet<>(
            all ? cluster.topics().stream().map(ClusterTopic::name).toList() : named(request));
    DescribeTopicPartitionsRequestData.Cursor cursor = request.cursor();
    if (cursor != null
        && (cursor.partitionIndex() < 0 || (!all && !names.contains(cursor.topicName())))) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    Map<Boolean, List<String>> byAccess =
        names.tailSet(cursor == null ? "" : cursor.topicName()).stream()
            .collect(
                Collectors.partitioningBy(
                    name -> access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, name)));
    DescribeTopicPartitionsResponseData response =
        page(byAccess.getOrDefault(true, List.of()), request);
    response
        .topics()
        .forEach(
            topic ->
                topic.setTopicAuthorizedOperations(
                    access.authorizedOperations(caller, Resource.TOPIC, topic.name())));
    if (!all) {
      byAccess
          .getOrDefault(false, List.of())
          .forEach(
              name -> response.topics().add(failed(name, ErrorCode.TOPIC_AUTHORIZATION_FAILED)));
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(DescribeTopicPartitionsRequestData request, Caller caller) {
    return Subject.NONE.withTopics(named(request));
  }

  @Override
  public Reply<DescribeTopicPartitionsResponseData> refuse(
      DescribeTopicPartitionsRequestData request, Caller caller, Refusal refusal) {
    DescribeTopicPartitionsResponseData response = new DescribeTopicPartitionsResponseData();
    named(request).forEach(name -> response.topics().add(failed(name, refusal.error())));
    return Reply.now(response);
  }

  private DescribeTopicPartitionsResponseData page(
      List<String> names, DescribeTopicPartitionsRequestData request) {
    DescribeTopicPartitionsResponseData response = new DescribeTopicPartitionsResponseData();
    DescribeTopicPartitionsRequestData.Cursor cursor = request.cursor();
    int room =
        Math.max(
            1,
            Math.min(
                broker.getInt("max.request.partition.size.limit"),
                request.responsePartitionLimit()));
    for (String name : names) {
      if (room == 0) {
        return response.setNextCursor(cursorAt(name, 0));
      }
      ClusterTopic topic = cluster.topic(name);
      if (topic == null) {
        ErrorCode error =
            TopicText.isValidName(name)
                ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
                : ErrorCode.INVALID_TOPIC_EXCEPTION;
        response.topics().add(failed(name, error).setIsInternal(InternalTopic.named(name) != null));
        continue;
      }
      int size = topic.partitions().size();
      int from =
          cursor != null && name.equals(cursor.topicName())
              ? Math.min(cursor.partitionIndex(), size)
              : 0;
      int to = from + Math.min(room, size - from);
      response
          .topics()
          .add(
              new DescribeTopicPartitionsResponseTopic()
                  .setName(name)
                  .setTopicId(topic.id())
                  .setIsInternal(topic.isInternal())
                  .setPartitions(
                      topic.partitions().subList(from, to).stream().map(this::describe).toList()));
      if (to < size) {
        return response.setNextCursor(cursorAt(name, to));
      }
      room -= to - from;
    }
    return response;
  }

  private DescribeTopicPartitionsResponsePartition describe(Partition partition) {
    return new DescribeTopicPartitionsResponsePartition()
        .setPartitionIndex(partition.index())
        .setLeaderId(partition.leader())
        .setLeaderEpoch(partition.leaderEpoch())
        .setReplicaNodes(partition.replicas())
        .setIsrNodes(partition.inSyncReplicas())
        .setEligibleLeaderReplicas(partition.eligibleLeaders())
        .setLastKnownElr(partition.lastKnownLeader())
        .setOfflineReplicas(cluster.offlineReplicas(partition));
  }

  private static DescribeTopicPartitionsResponseData.Cursor cursorAt(String topic, int partition) {
    return new DescribeTopicPartitionsResponseData.Cursor()
        .setTopicName(topic)
        .setPartitionIndex(partition);
  }

  private static List<String> named(DescribeTopicPartitionsRequestData request) {
    return request.topics().stream().map(topic -> topic.name()).toList();
  }

  private static DescribeTopicPartitionsResponseTopic failed(String name, ErrorCode error) {
    return new DescribeTopicPartitionsResponseTopic().setName(name).setErrorCode(error.code());
  }
}
