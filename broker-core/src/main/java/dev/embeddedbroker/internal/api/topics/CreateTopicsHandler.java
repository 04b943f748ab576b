package dev.embeddedbroker.internal.api.topics;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Placement;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.ConfigEntry;
import dev.embeddedbroker.internal.config.ConfigScope;
import dev.embeddedbroker.internal.config.ConfigView;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Policies;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;

/** CreateTopics, with the broker's defaults (KIP-464) and the new topic's configs (KIP-525). */
public final class CreateTopicsHandler
    implements Handler<CreateTopicsRequestData, CreateTopicsResponseData> {
  private static final int USE_DEFAULT = -1;

  private final Cluster cluster;
  private final Configs configs;
  private final Access access;
  private final Security security;
  private final Policies policies;

  public CreateTopicsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.configs = domain.configs();
    this.access = domain.access();
    this.security = domain.security();
    this.policies = domain.policies();
  }

  @Override
  public CreateTopicsRequestData newRequest() {
    return new CreateTopicsRequestData();
  }

  @Override
  public Reply<CreateTopicsResponseData> handle(CreateTopicsRequestData request, Caller caller) {
    return Reply.now(createAll(request, caller));
  }

  public CreateTopicsResponseData createAll(CreateTopicsRequestData request, Caller caller) {
    Map<String, Refusal> barred = barred(request, caller);
    List<CreatableTopic> admitted =
        request.topics().stream().filter(topic -> !barred.containsKey(topic.name())).toList();
    if (admitted.stream().mapToLong(topic -> Math.max(0, partitionCount(topic))).sum()
        > Placement.MAX_PARTITIONS_AT_ONCE) {
      throw new Refusal(
          ErrorCode.POLICY_VIOLATION, "Excessively large number of partitions per request.");
    }
    CreateTopicsResponseData response = new CreateTopicsResponseData();
    for (CreatableTopic topic : admitted) {
      try {
        response.topics().add(create(topic, request.validateOnly(), caller));
      } catch (Refusal refusal) {
        response.topics().add(failed(topic.name(), refusal));
      }
    }
    barred.forEach((name, refusal) -> response.topics().add(failed(name, refusal)));
    return response;
  }

  @Override
  public Subject subject(CreateTopicsRequestData request, Caller caller) {
    return Subject.NONE.withTopics(request.topics().stream().map(CreatableTopic::name).toList());
  }

  @Override
  public Reply<CreateTopicsResponseData> refuse(
      CreateTopicsRequestData request, Caller caller, Refusal refusal) {
    CreateTopicsResponseData response = new CreateTopicsResponseData();
    request.topics().forEach(topic -> response.topics().add(failed(topic.name(), refusal)));
    return Reply.now(response);
  }

  private Map<String, Refusal> barred(CreateTopicsRequestData request, Caller caller) {
    boolean mayCreateAny = access.allowsOnCluster(caller, Operation.CREATE);
    Map<String, Refusal> barred = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (CreatableTopic topic : request.topics()) {
      String name = topic.name();
      if (!seen.add(name)) {
        barred.put(name, new Refusal(ErrorCode.INVALID_REQUEST, "Duplicate topic name."));
      } else if (name.equals(TopicNames.METADATA_LOG)) {
        barred.put(name, TopicNames.reserved());
      } else if (!mayCreateAny && !access.allows(caller, Operation.CREATE, Resource.TOPIC, name)) {
        barred.put(
            name, new Refusal(ErrorCode.TOPIC_AUTHORIZATION_FAILED, "Authorization failed."));
      }
    }
    return barred;
  }

  private CreatableTopicResult create(CreatableTopic topic, boolean validateOnly, Caller caller) {
    String name = topic.name();
    cluster.checkNewName(name);
    Map<String, String> config = config(topic);
    configs.check(ConfigScope.TOPIC, name, config);
    List<List<Integer>> replicas = topic.assignments().isEmpty() ? placed(topic) : assigned(topic);
    policies.checkCreation(name, replicas, !topic.assignments().isEmpty(), config);
    security.chargeMutations(caller, replicas.size(), caller.version() >= 6);
    Uuid id = validateOnly ? Ids.randomUuid() : cluster.createTopic(name, replicas, config).id();

    CreatableTopicResult result =
        new CreatableTopicResult().setName(name).setTopicId(id).setErrorMessage(null);
    if (!access.allows(caller, Operation.DESCRIBE_CONFIGS, Resource.TOPIC, name)) {
      return result.setTopicConfigErrorCode(ErrorCode.TOPIC_AUTHORIZATION_FAILED.code());
    }
    for (ConfigEntry entry :
        new ConfigView(configs, caller.nodeId(), Map.of()).ofNewTopic(config)) {
      result
          .configs()
          .add(
              new CreateTopicsResponseData.CreatableTopicConfigs()
                  .setName(entry.name())
                  .setValue(entry.value())
                  .setConfigSource(entry.source().code()));
    }
    return result
        .setNumPartitions(replicas.size())
        .setReplicationFactor((short) replicas.get(0).size());
  }

  private static Map<String, String> config(CreatableTopic topic) {
    Map<String, String> values = new LinkedHashMap<>();
    List<String> withoutValue = new ArrayList<>();
    for (CreateTopicsRequestData.CreatableTopicConfig config : topic.configs()) {
      if (config.value() == null) {
        withoutValue.add(config.name());
      } else {
        values.put(config.name(), config.value());
      }
    }
    if (!withoutValue.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "Null value not supported for topic configs: " + String.join(",", withoutValue));
    }
    return values;
  }

  private int partitionCount(CreatableTopic topic) {
    if (!topic.assignments().isEmpty()) {
      return topic.assignments().size();
    }
    return topic.numPartitions() == USE_DEFAULT
        ? configs.broker().getInt("num.partitions")
        : topic.numPartitions();
  }

  private List<List<Integer>> placed(CreatableTopic topic) {
    int replicas =
        topic.replicationFactor() == USE_DEFAULT
            ? configs.broker().getInt("default.replication.factor")
            : topic.replicationFactor();
    if (replicas < 1) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICATION_FACTOR,
          "Replication factor must be larger than 0, or -1 to use the default value.");
    }
    if (partitionCount(topic) < 1) {
      throw new Refusal(
          ErrorCode.INVALID_PARTITIONS,
          "Number of partitions was set to an invalid non-positive value.");
    }
    cluster.capacity().requireRoomForPartitions(partitionCount(topic));
    try {
      return cluster.place(partitionCount(topic), replicas);
    } catch (Refusal refusal) {
      throw new Refusal(
          refusal.error(),
          "Unable to replicate the partition " + replicas + " time(s): " + refusal.getMessage());
    }
  }

  private List<List<Integer>> assigned(CreatableTopic topic) {
    if (topic.replicationFactor() != USE_DEFAULT || topic.numPartitions() != USE_DEFAULT) {
      String field =
          topic.replicationFactor() != USE_DEFAULT ? "replication factor" : "numPartitions";
      throw new Refusal(
          ErrorCode.INVALID_REQUEST,
          "A manual partition assignment was specified, but " + field + " was not set to -1.");
    }
    int replicationFactor = topic.assignments().iterator().next().brokerIds().size();
    NavigableMap<Integer, List<Integer>> byIndex = new TreeMap<>();
    for (CreateTopicsRequestData.CreatableReplicaAssignment assignment : topic.assignments()) {
      int index = assignment.partitionIndex();
      if (byIndex.put(index, assignment.brokerIds()) != null) {
        throw new Refusal(
            ErrorCode.INVALID_REPLICA_ASSIGNMENT,
            "Found multiple manual partition assignments for partition " + index);
      }
      cluster.placement().checkNew(index, assignment.brokerIds(), replicationFactor);
    }
    if (byIndex.firstKey() != 0 || byIndex.lastKey() != byIndex.size() - 1) {
      throw new Refusal(
          ErrorCode.INVALID_REPLICA_ASSIGNMENT,
          "partitions should be a consecutive 0-based integer sequence");
    }
    return List.copyOf(byIndex.values());
  }

  private static CreatableTopicResult failed(String name, Refusal refusal) {
    return new CreatableTopicResult()
        .setName(name)
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}
