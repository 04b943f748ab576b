package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.List;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingPartitionReassignment;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingTopicReassignment;

/** ListPartitionReassignments (KIP-455). */
public final class ListPartitionReassignmentsHandler
    implements Handler<
        ListPartitionReassignmentsRequestData, ListPartitionReassignmentsResponseData> {
  private final Cluster cluster;
  private final Access access;

  public ListPartitionReassignmentsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public ListPartitionReassignmentsRequestData newRequest() {
    return new ListPartitionReassignmentsRequestData();
  }

  @Override
  public Reply<ListPartitionReassignmentsResponseData> handle(
      ListPartitionReassignmentsRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.DESCRIBE);
    var response = new ListPartitionReassignmentsResponseData().setErrorMessage(null);
    if (request.topics() == null) {
      cluster
          .topics()
          .forEach(
              topic ->
                  list(
                      topic.name(),
                      topic.partitions().stream().map(Partition::index).toList(),
                      response));
    } else {
      request.topics().forEach(topic -> list(topic.name(), topic.partitionIndexes(), response));
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(ListPartitionReassignmentsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topics(), topic -> topic.name(), topic -> topic.partitionIndexes().stream());
  }

  @Override
  public Reply<ListPartitionReassignmentsResponseData> refuse(
      ListPartitionReassignmentsRequestData request, Caller caller, Refusal refusal) {
    var response =
        new ListPartitionReassignmentsResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage());
    if (request.topics() != null) {
      response.setTopics(
          request.topics().stream()
              .map(
                  topic ->
                      new OngoingTopicReassignment()
                          .setName(topic.name())
                          .setPartitions(
                              topic.partitionIndexes().stream()
                                  .map(
                                      index ->
                                          new OngoingPartitionReassignment()
                                              .setPartitionIndex(index))
                                  .toList()))
              .toList());
    }
    return Reply.now(response);
  }

  private void list(
      String topic, List<Integer> indexes, ListPartitionReassignmentsResponseData response) {
    OngoingTopicReassignment ongoing = new OngoingTopicReassignment().setName(topic);
    for (int index : indexes) {
      Partition partition = cluster.partition(topic, index);
      Partition.Reassignment move = partition == null ? null : partition.reassignment();
      if (partition != null && move != null) {
        ongoing
            .partitions()
            .add(
                new OngoingPartitionReassignment()
                    .setPartitionIndex(index)
                    .setReplicas(partition.replicas())
                    .setAddingReplicas(move.adding())
                    .setRemovingReplicas(move.removing()));
      }
    }
    if (!ongoing.partitions().isEmpty()) {
      response.topics().add(ongoing);
    }
  }
}
