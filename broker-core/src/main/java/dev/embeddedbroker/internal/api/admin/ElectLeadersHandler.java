package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;

/** ElectLeaders: preferred (KIP-183) and unclean (KIP-460). */
public final class ElectLeadersHandler
    implements Handler<ElectLeadersRequestData, ElectLeadersResponseData> {
  private static final byte PREFERRED = 0;
  private static final byte UNCLEAN = 1;

  private final Cluster cluster;
  private final Leadership leadership;
  private final Access access;

  public ElectLeadersHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.leadership =
        new Leadership(cluster, domain.features(), domain.configs().broker(), domain.time());
    this.access = domain.access();
  }

  @Override
  public ElectLeadersRequestData newRequest() {
    return new ElectLeadersRequestData();
  }

  @Override
  public Reply<ElectLeadersResponseData> handle(ElectLeadersRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.ALTER);
    byte type = request.electionType();
    if (type != PREFERRED && type != UNCLEAN) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, "Unknown election type " + type);
    }
    if (request.topicPartitions() != null) {
      return Reply.now(respond(request, id -> elect(id, type)));
    }
    ElectLeadersResponseData response = new ElectLeadersResponseData();
    for (ClusterTopic topic : List.copyOf(cluster.topics())) {
      response
          .replicaElectionResults()
          .add(
              new ReplicaElectionResult()
                  .setTopic(topic.name())
                  .setPartitionResult(
                      topic.partitions().stream()
                          .map(partition -> elect(partition.id(), type))
                          .filter(
                              result -> result.errorCode() != ErrorCode.ELECTION_NOT_NEEDED.code())
                          .toList()));
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(ElectLeadersRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topicPartitions(), topic -> topic.topic(), topic -> topic.partitions().stream());
  }

  @Override
  public Reply<ElectLeadersResponseData> refuse(
      ElectLeadersRequestData request, Caller caller, Refusal refusal) {
    ElectLeadersResponseData response =
        request.topicPartitions() == null
            ? new ElectLeadersResponseData()
            : respond(
                request,
                id ->
                    new PartitionResult()
                        .setPartitionId(id.partition())
                        .setErrorCode(refusal.code())
                        .setErrorMessage(refusal.getMessage()));
    return Reply.now(caller.version() >= 1 ? response.setErrorCode(refusal.code()) : response);
  }

  private PartitionResult elect(PartitionId id, byte type) {
    PartitionResult result =
        new PartitionResult().setPartitionId(id.partition()).setErrorMessage(null);
    try {
      Partition partition = cluster.partition(id);
      if (partition == null) {
        throw new Refusal(
            ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
            cluster.topic(id.topic()) == null
                ? "No such topic as " + id.topic()
                : "No such partition as " + id.topic() + "-" + id.partition());
      }
      if (type == PREFERRED) {
        leadership.electPreferred(partition);
      } else {
        leadership.electUnclean(partition);
      }
      return result;
    } catch (Refusal refusal) {
      return result.setErrorCode(refusal.code()).setErrorMessage(refusal.messageOrStock());
    }
  }

  private static ElectLeadersResponseData respond(
      ElectLeadersRequestData request, Function<PartitionId, PartitionResult> outcome) {
    return new ElectLeadersResponseData()
        .setReplicaElectionResults(
            request.topicPartitions().stream()
                .map(
                    topic ->
                        new ReplicaElectionResult()
                            .setTopic(topic.topic())
                            .setPartitionResult(
                                topic.partitions().stream()
                                    .map(
                                        index ->
                                            outcome.apply(new PartitionId(topic.topic(), index)))
                                    .toList()))
                .toList());
  }
}
