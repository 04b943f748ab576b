package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignablePartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignableTopicResponse;
import org.jspecify.annotations.Nullable;

/** AlterPartitionReassignments (KIP-455), with the guard on the replication factor (KIP-860). */
public final class AlterPartitionReassignmentsHandler
    implements Handler<
        AlterPartitionReassignmentsRequestData, AlterPartitionReassignmentsResponseData> {
  private final Cluster cluster;
  private final Leadership leadership;
  private final Access access;

  public AlterPartitionReassignmentsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.leadership =
        new Leadership(cluster, domain.features(), domain.configs().broker(), domain.time());
    this.access = domain.access();
  }

  @Override
  public AlterPartitionReassignmentsRequestData newRequest() {
    return new AlterPartitionReassignmentsRequestData();
  }

  @Override
  public Reply<AlterPartitionReassignmentsResponseData> handle(
      AlterPartitionReassignmentsRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.ALTER);
    boolean mayResize = request.allowReplicationFactorChange();
    return Reply.now(
        respond(
                request,
                (topic, wanted) -> {
                  try {
                    alter(topic, wanted, mayResize);
                    return result(wanted, null);
                  } catch (Refusal refusal) {
                    return result(wanted, refusal);
                  }
                })
            .setErrorMessage(null)
            .setAllowReplicationFactorChange(mayResize));
  }

  @Override
  public Subject subject(AlterPartitionReassignmentsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topics(),
        topic -> topic.name(),
        topic -> topic.partitions().stream().map(each -> each.partitionIndex()));
  }

  @Override
  public Reply<AlterPartitionReassignmentsResponseData> refuse(
      AlterPartitionReassignmentsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        respond(request, (topic, wanted) -> result(wanted, refusal))
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.getMessage()));
  }

  private void alter(String topic, ReassignablePartition wanted, boolean mayResize) {
    Partition partition = cluster.partition(topic, wanted.partitionIndex());
    if (partition == null) {
      throw new Refusal(
          ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
          cluster.topic(topic) == null
              ? "Unable to find a topic named " + topic + "."
              : "Unable to find partition " + topic + ":" + wanted.partitionIndex() + ".");
    }
    List<Integer> target = wanted.replicas();
    if (target == null) {
      leadership.cancelReassignment(partition);
      return;
    }
    cluster.placement().check(target);
    Partition.Reassignment pending = partition.reassignment();
    int size = partition.replicas().size() - (pending == null ? 0 : pending.removing().size());
    if (!mayResize && size != target.size()) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICATION_FACTOR,
          "The replication factor is changed from " + size + " to " + target.size());
    }
    leadership.reassign(partition, target);
  }

  private static AlterPartitionReassignmentsResponseData respond(
      AlterPartitionReassignmentsRequestData request,
      BiFunction<String, ReassignablePartition, ReassignablePartitionResponse> outcome) {
    return new AlterPartitionReassignmentsResponseData()
        .setResponses(
            request.topics().stream()
                .map(
                    topic ->
                        new ReassignableTopicResponse()
                            .setName(topic.name())
                            .setPartitions(
                                topic.partitions().stream()
                                    .map(wanted -> outcome.apply(topic.name(), wanted))
                                    .toList()))
                .toList());
  }

  private static ReassignablePartitionResponse result(
      ReassignablePartition wanted, @Nullable Refusal refusal) {
    return new ReassignablePartitionResponse()
        .setPartitionIndex(wanted.partitionIndex())
        .setErrorCode(refusal == null ? 0 : refusal.code())
        .setErrorMessage(refusal == null ? null : refusal.getMessage());
  }
}
