package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.group.share.SharePartition;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseTopic;

/** DescribeShareGroupOffsets (KIP-932), with lag from version 1 (KIP-1226). */
public final class DescribeShareGroupOffsetsHandler
    implements Handler<
        DescribeShareGroupOffsetsRequestData, DescribeShareGroupOffsetsResponseData> {
  private final Domain domain;

  public DescribeShareGroupOffsetsHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public DescribeShareGroupOffsetsRequestData newRequest() {
    return new DescribeShareGroupOffsetsRequestData();
  }

  @Override
  public Reply<DescribeShareGroupOffsetsResponseData> handle(
      DescribeShareGroupOffsetsRequestData request, Caller caller) {
    var response = new DescribeShareGroupOffsetsResponseData();
    for (var group : request.groups()) {
      try {
        ShareRequests.requireOn(domain);
        domain.access().require(caller, Operation.DESCRIBE, Resource.GROUP, group.groupId());
        response
            .groups()
            .add(
                new DescribeShareGroupOffsetsResponseGroup()
                    .setGroupId(group.groupId())
                    .setTopics(describe(group, caller)));
      } catch (Refusal refusal) {
        response.groups().add(failed(group.groupId(), refusal));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(DescribeShareGroupOffsetsRequestData request, Caller caller) {
    List<PartitionId> partitions = new ArrayList<>();
    for (var group : request.groups()) {
      if (group.topics() != null) {
        group
            .topics()
            .forEach(
                topic ->
                    topic
                        .partitions()
                        .forEach(
                            index -> partitions.add(new PartitionId(topic.topicName(), index))));
      }
    }
    return Subject.NONE
        .withGroups(
            request.groups().stream().map(DescribeShareGroupOffsetsRequestGroup::groupId).toList())
        .withPartitions(partitions);
  }

  @Override
  public Reply<DescribeShareGroupOffsetsResponseData> refuse(
      DescribeShareGroupOffsetsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeShareGroupOffsetsResponseData()
            .setGroups(
                request.groups().stream().map(group -> failed(group.groupId(), refusal)).toList()));
  }

  private List<DescribeShareGroupOffsetsResponseTopic> describe(
      DescribeShareGroupOffsetsRequestGroup request, Caller caller) {
    String groupId = request.groupId();
    Predicate<String> mayDescribe = ShareRequests.may(domain, caller, Operation.DESCRIBE);
    if (request.topics() != null) {
      // Any node can answer for partitions that are named.
      return request.topics().stream()
          .map(
              topic ->
                  mayDescribe.test(topic.topicName())
                      ? topic(groupId, topic.topicName(), topic.partitions())
                      : denied(topic.topicName(), topic.partitions()))
          .toList();
    }
    domain.groups().requireCoordinator(groupId, caller);
    Map<String, List<Integer>> known = new TreeMap<>();
    if (domain.groups().find(groupId) instanceof ShareGroup group) {
      for (SharePartition each : group.partitions()) {
        known
            .computeIfAbsent(each.partition().id().topic(), name -> new ArrayList<>())
            .add(each.partition().index());
      }
    }
    return known.entrySet().stream()
        .filter(topic -> mayDescribe.test(topic.getKey()))
        .map(topic -> topic(groupId, topic.getKey(), topic.getValue()))
        .toList();
  }

  private DescribeShareGroupOffsetsResponseTopic topic(
      String groupId, String name, List<Integer> indexes) {
    ClusterTopic topic = domain.cluster().topic(name);
    Uuid topicId = topic == null ? Uuid.ZERO_UUID : topic.id();
    var described =
        new DescribeShareGroupOffsetsResponseTopic().setTopicName(name).setTopicId(topicId);
    for (int index : indexes) {
      SharePartition state =
          ShareGroups.partitionOf(domain.groups(), groupId, new PartitionKey(topicId, index));
      var entry = unknown(index);
      if (state != null) {
        entry
            .setStartOffset(state.savedStart())
            .setLeaderEpoch(state.savedLeaderEpoch())
            .setLag(state.savedLag());
      }
      described.partitions().add(entry);
    }
    return described;
  }

  private static DescribeShareGroupOffsetsResponseTopic denied(String name, List<Integer> indexes) {
    ErrorCode error = ErrorCode.TOPIC_AUTHORIZATION_FAILED;
    return new DescribeShareGroupOffsetsResponseTopic()
        .setTopicName(name)
        .setPartitions(
            indexes.stream()
                .map(
                    index ->
                        unknown(index)
                            .setErrorCode(error.code())
                            .setErrorMessage(Refusal.stockMessage(error)))
                .toList());
  }

  private static DescribeShareGroupOffsetsResponsePartition unknown(int index) {
    return new DescribeShareGroupOffsetsResponsePartition()
        .setPartitionIndex(index)
        .setStartOffset(SharePartition.NO_OFFSET);
  }

  private static DescribeShareGroupOffsetsResponseGroup failed(String groupId, Refusal refusal) {
    return new DescribeShareGroupOffsetsResponseGroup()
        .setGroupId(groupId)
        .setErrorCode(refusal.code())
        .setErrorMessage(
            refusal.error() == ErrorCode.NOT_COORDINATOR ? refusal.messageOrStock() : null);
  }
}
