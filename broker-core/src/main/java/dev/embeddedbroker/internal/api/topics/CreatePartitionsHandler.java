package dev.embeddedbroker.internal.api.topics;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Placement;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;

/** CreatePartitions (KIP-195). */
public final class CreatePartitionsHandler
    implements Handler<CreatePartitionsRequestData, CreatePartitionsResponseData> {
  private final Cluster cluster;
  private final Access access;
  private final Security security;

  public CreatePartitionsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
    this.security = domain.security();
  }

  @Override
  public CreatePartitionsRequestData newRequest() {
    return new CreatePartitionsRequestData();
  }

  @Override
  public Reply<CreatePartitionsResponseData> handle(
      CreatePartitionsRequestData request, Caller caller) {
    Map<String, List<CreatePartitionsTopic>> byName =
        request.topics().stream()
            .collect(
                Collectors.groupingBy(
                    CreatePartitionsTopic::name, LinkedHashMap::new, Collectors.toList()));
    CreatePartitionsResponseData response = new CreatePartitionsResponseData();
    List<CreatePartitionsTopic> admitted = new ArrayList<>();
    byName.forEach(
        (name, mentions) -> {
          if (mentions.size() > 1) {
            response
                .results()
                .add(failed(name, new Refusal(ErrorCode.INVALID_REQUEST, "Duplicate topic name.")));
          } else if (!access.allows(caller, Operation.ALTER, Resource.TOPIC, name)) {
            response.results().add(failed(name, new Refusal(ErrorCode.TOPIC_AUTHORIZATION_FAILED)));
          } else {
            admitted.add(mentions.get(0));
          }
        });
    if (admitted.stream().mapToLong(this::growth).sum() > Placement.MAX_PARTITIONS_AT_ONCE) {
      throw new Refusal(
          ErrorCode.POLICY_VIOLATION,
          "Excessively large number of additional partitions per request.");
    }
    for (CreatePartitionsTopic wanted : admitted) {
      try {
        grow(wanted, request.validateOnly(), caller);
        response.results().add(new CreatePartitionsTopicResult().setName(wanted.name()));
      } catch (Refusal refusal) {
        response.results().add(failed(wanted.name(), refusal));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(CreatePartitionsRequestData request, Caller caller) {
    return Subject.NONE.withTopics(
        request.topics().stream().map(CreatePartitionsTopic::name).toList());
  }

  @Override
  public Reply<CreatePartitionsResponseData> refuse(
      CreatePartitionsRequestData request, Caller caller, Refusal refusal) {
    CreatePartitionsResponseData response = new CreatePartitionsResponseData();
    request.topics().forEach(topic -> response.results().add(failed(topic.name(), refusal)));
    return Reply.now(response);
  }

  private long growth(CreatePartitionsTopic wanted) {
    ClusterTopic topic = cluster.topic(wanted.name());
    return topic == null ? 0 : Math.max(0, (long) wanted.count() - topic.partitions().size());
  }

  private void grow(CreatePartitionsTopic wanted, boolean validateOnly, Caller caller) {
    ClusterTopic topic = cluster.topic(wanted.name());
    if (topic == null) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    int existing = topic.partitions().size();
    if (wanted.count() <= existing) {
      throw new Refusal(
          ErrorCode.INVALID_PARTITIONS,
          wanted.count() == existing
              ? "Topic already has " + existing + " partition(s)."
              : "The topic "
                  + topic.name()
                  + " currently has "
                  + existing
                  + " partition(s); "
                  + wanted.count()
                  + " would not be an increase.");
    }
    int replicationFactor = topic.partitions().get(0).replicas().size();
    List<List<Integer>> replicas =
        wanted.assignments() == null
            ? cluster.place(wanted.count() - existing, replicationFactor)
            : assigned(wanted, existing, replicationFactor);
    security.chargeMutations(caller, replicas.size(), caller.version() >= 3);
    if (!validateOnly) {
      cluster.addPartitions(topic, replicas);
    }
  }

  private List<List<Integer>> assigned(
      CreatePartitionsTopic wanted, int existing, int replicationFactor) {
    int more = wanted.count() - existing;
    if (wanted.assignments().size() != more) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICA_ASSIGNMENT,
          "Attempted to add "
              + more
              + " additional partition(s), but only "
              + wanted.assignments().size()
              + " assignment(s) were specified.");
    }
    List<List<Integer>> replicas = new ArrayList<>();
    for (CreatePartitionsRequestData.CreatePartitionsAssignment assignment : wanted.assignments()) {
      cluster
          .placement()
          .checkNew(existing + replicas.size(), assignment.brokerIds(), replicationFactor);
      replicas.add(assignment.brokerIds());
    }
    return replicas;
  }

  private static CreatePartitionsTopicResult failed(String name, Refusal refusal) {
    return new CreatePartitionsTopicResult()
        .setName(name)
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
