package dev.embeddedbroker.internal.api.topics;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.config.Settings;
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
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.jspecify.annotations.Nullable;

/** DeleteTopics, by name or by id (KIP-516). */
public final class DeleteTopicsHandler
    implements Handler<DeleteTopicsRequestData, DeleteTopicsResponseData> {
  private final Cluster cluster;
  private final Settings broker;
  private final Access access;
  private final Security security;

  public DeleteTopicsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.broker = domain.configs().broker();
    this.access = domain.access();
    this.security = domain.security();
  }

  @Override
  public DeleteTopicsRequestData newRequest() {
    return new DeleteTopicsRequestData();
  }

  @Override
  public Reply<DeleteTopicsResponseData> handle(DeleteTopicsRequestData request, Caller caller) {
    if (!broker.getBoolean("delete.topic.enable")) {
      throw new Refusal(
          caller.version() < 3 ? ErrorCode.INVALID_REQUEST : ErrorCode.TOPIC_DELETION_DISABLED);
    }
    Map<Target, Integer> mentions = new LinkedHashMap<>();
    targets(request).forEach(target -> mentions.merge(target, 1, Integer::sum));
    DeleteTopicsResponseData response = new DeleteTopicsResponseData();
    // Every target is judged before any topic goes, since two of them may mean one topic.
    List<ClusterTopic> doomed = new ArrayList<>();
    for (Target target : mentions.keySet()) {
      DeletableTopicResult result = judge(target, mentions, caller);
      if (result != null) {
        response.responses().add(result);
        if (result.errorCode() == 0) {
          doomed.add(Objects.requireNonNull(cluster.topic(result.topicId())));
        }
      }
    }
    doomed.forEach(cluster::deleteTopic);
    return Reply.now(response);
  }

  @Override
  public Subject subject(DeleteTopicsRequestData request, Caller caller) {
    List<String> names = new ArrayList<>();
    for (Target target : targets(request)) {
      ClusterTopic topic = find(target);
      String name = topic != null ? topic.name() : target.name;
      if (name != null) {
        names.add(name);
      }
    }
    return Subject.NONE.withTopics(names);
  }

  @Override
  public Reply<DeleteTopicsResponseData> refuse(
      DeleteTopicsRequestData request, Caller caller, Refusal refusal) {
    DeleteTopicsResponseData response = new DeleteTopicsResponseData();
    targets(request)
        .forEach(target -> response.responses().add(target.result(refusal.error(), null)));
    return Reply.now(response);
  }

  /** Null for an id whose topic is also named, because the name's result speaks for both. */
  private @Nullable DeletableTopicResult judge(
      Target target, Map<Target, Integer> mentions, Caller caller) {
    boolean byName = target.name != null;
    if (byName != target.id.equals(Uuid.ZERO_UUID)) {
      return target.result(
          ErrorCode.INVALID_REQUEST,
          byName
              ? "You may not specify both topic name and topic id."
              : "Neither topic name nor id were specified.");
    }
    if (mentions.getOrDefault(target, 0) > 1) {
      return target.result(
          ErrorCode.INVALID_REQUEST, byName ? "Duplicate topic name." : "Duplicate topic id.");
    }
    ClusterTopic topic = find(target);
    if (target.name != null && !allows(caller, Operation.DESCRIBE, target.name)) {
      return target.failed(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    }
    if (topic == null) {
      return target.failed(
          byName ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : ErrorCode.UNKNOWN_TOPIC_ID);
    }
    Target both = new Target(topic.name(), topic.id());
    if (!allows(caller, Operation.DELETE, topic.name())) {
      boolean mayLearnName = !byName && allows(caller, Operation.DESCRIBE, topic.name());
      return (mayLearnName ? both : target).failed(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    }
    if (byName && mentions.containsKey(new Target(null, topic.id()))) {
      return both.result(
          ErrorCode.INVALID_REQUEST,
          "The provided topic name maps to an ID that was already supplied.");
    }
    boolean alsoNamed =
        !byName && mentions.getOrDefault(new Target(topic.name(), Uuid.ZERO_UUID), 0) == 1;
    if (alsoNamed) {
      return null;
    }
    try {
      security.chargeMutations(caller, topic.partitions().size(), caller.version() >= 5);
      return both.result(ErrorCode.NONE, null);
    } catch (Refusal overQuota) {
      return both.failed(overQuota.error());
    }
  }

  private boolean allows(Caller caller, Operation operation, String topic) {
    return access.allowsOnCluster(caller, Operation.DELETE)
        || access.allows(caller, operation, Resource.TOPIC, topic);
  }

  private @Nullable ClusterTopic find(Target target) {
    return target.name != null ? cluster.topic(target.name) : cluster.topic(target.id);
  }

  private static List<Target> targets(DeleteTopicsRequestData request) {
    List<Target> targets = new ArrayList<>();
    request.topicNames().forEach(name -> targets.add(new Target(name, Uuid.ZERO_UUID)));
    request.topics().forEach(topic -> targets.add(new Target(topic.name(), topic.topicId())));
    return targets;
  }

  private record Target(@Nullable String name, Uuid id) {
    DeletableTopicResult failed(ErrorCode error) {
      return result(error, Refusal.stockMessage(error));
    }

    DeletableTopicResult result(ErrorCode error, @Nullable String message) {
      return new DeletableTopicResult()
          .setName(name)
          .setTopicId(id)
          .setErrorCode(error.code())
          .setErrorMessage(message);
    }
  }
}
