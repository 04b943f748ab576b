package dev.embeddedbroker.internal.api.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.jspecify.annotations.Nullable;

/**
 * FindCoordinator, with several keys at once from version 4 (KIP-699), and for share partitions
 * from version 6 (KIP-932).
 */
public final class FindCoordinatorHandler
    implements Handler<FindCoordinatorRequestData, FindCoordinatorResponseData> {
  private static final byte GROUP = 0;
  private static final byte TRANSACTION = 1;
  private static final byte SHARE = 2;

  private final Cluster cluster;
  private final Access access;
  private final boolean createsBeforeReply;

  public FindCoordinatorHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
    this.createsBeforeReply = !domain.configs().kafkaDefaults();
  }

  @Override
  public FindCoordinatorRequestData newRequest() {
    return new FindCoordinatorRequestData();
  }

  @Override
  public Reply<FindCoordinatorResponseData> handle(
      FindCoordinatorRequestData request, Caller caller) {
    Set<InternalTopic> tooNew = EnumSet.noneOf(InternalTopic.class);
    return reply(request, caller, key -> find(request.keyType(), key, caller, tooNew));
  }

  @Override
  public Subject subject(FindCoordinatorRequestData request, Caller caller) {
    List<String> keys = caller.version() < 4 ? List.of(request.key()) : request.coordinatorKeys();
    return switch (request.keyType()) {
      case GROUP -> Subject.NONE.withGroups(keys);
      case TRANSACTION -> new Subject(Set.of(), Set.of(), Set.of(), Set.copyOf(keys));
      default -> Subject.NONE;
    };
  }

  @Override
  public Reply<FindCoordinatorResponseData> refuse(
      FindCoordinatorRequestData request, Caller caller, Refusal refusal) {
    return reply(
        request,
        caller,
        key -> failed(key, refusal.error()).setErrorMessage(Refusal.stockMessage(refusal.error())));
  }

  private FindCoordinatorResponseData.Coordinator find(
      byte keyType, String key, Caller caller, Set<InternalTopic> tooNew) {
    return switch (keyType) {
      case GROUP -> findIfAllowed(InternalTopic.OFFSETS, Resource.GROUP, key, caller, tooNew);
      case TRANSACTION ->
          findIfAllowed(InternalTopic.TRANSACTIONS, Resource.TRANSACTIONAL_ID, key, caller, tooNew);
      case SHARE -> findForShare(key, caller, tooNew);
      default -> throw new Refusal(ErrorCode.INVALID_REQUEST);
    };
  }

  private FindCoordinatorResponseData.Coordinator findIfAllowed(
      InternalTopic home, Resource kind, String key, Caller caller, Set<InternalTopic> tooNew) {
    return access.allows(caller, Operation.DESCRIBE, kind, key)
        ? leaderOf(home, key, caller, tooNew)
        : failed(key, kind.denial());
  }

  private FindCoordinatorResponseData.Coordinator findForShare(
      String key, Caller caller, Set<InternalTopic> tooNew) {
    if (caller.version() < 6) {
      return failed(key, ErrorCode.INVALID_REQUEST);
    }
    access.requireOnCluster(caller, Operation.CLUSTER_ACTION);
    String canonical = canonicalShareKey(key);
    return canonical == null
        ? failed(key, ErrorCode.INVALID_REQUEST)
        : leaderOf(InternalTopic.SHARE_STATE, canonical, caller, tooNew).setKey(key);
  }

  /** A key is "group:topicId:partition", and the group may have colons. Null if it is not. */
  private static @Nullable String canonicalShareKey(String key) {
    List<String> parts = List.of(key.split(":"));
    if (parts.size() < 3) {
      return null;
    }
    String group = String.join(":", parts.subList(0, parts.size() - 2));
    try {
      Uuid topicId = Uuid.fromString(parts.get(parts.size() - 2));
      int partition = Integer.parseInt(parts.get(parts.size() - 1));
      return group.trim().isEmpty() ? null : group + ":" + topicId + ":" + partition;
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  private FindCoordinatorResponseData.Coordinator leaderOf(
      InternalTopic home, String key, Caller caller, Set<InternalTopic> tooNew) {
    if (!createsBeforeReply && cluster.topic(home.topicName()) == null) {
      tooNew.add(home);
    }
    ClusterNode node;
    try {
      node = cluster.node(cluster.homeOf(home, key).leader());
    } catch (Refusal cannotCreateHome) {
      // Kafka creates the topic in the background, so its client never learns why that failed.
      node = null;
    }
    return node == null || tooNew.contains(home)
        ? failed(key, ErrorCode.COORDINATOR_NOT_AVAILABLE)
        : new FindCoordinatorResponseData.Coordinator()
            .setKey(key)
            .setNodeId(node.id())
            .setHost(node.addressFor(caller.peer()).host())
            .setPort(node.addressFor(caller.peer()).port());
  }

  private static FindCoordinatorResponseData.Coordinator failed(String key, ErrorCode error) {
    return new FindCoordinatorResponseData.Coordinator()
        .setKey(key)
        .setErrorCode(error.code())
        .setNodeId(-1)
        .setPort(-1);
  }

  private static Reply<FindCoordinatorResponseData> reply(
      FindCoordinatorRequestData request,
      Caller caller,
      Function<String, FindCoordinatorResponseData.Coordinator> find) {
    if (caller.version() >= 4) {
      return Reply.now(
          new FindCoordinatorResponseData()
              .setCoordinators(request.coordinatorKeys().stream().map(find).toList()));
    }
    FindCoordinatorResponseData.Coordinator one = find.apply(request.key());
    ErrorCode error = ErrorCode.of(one.errorCode());
    return Reply.now(
        new FindCoordinatorResponseData()
            .setErrorCode(error.code())
            .setErrorMessage(error == ErrorCode.NONE ? error.name() : Refusal.stockMessage(error))
            .setNodeId(one.nodeId())
            .setHost(one.host())
            .setPort(one.port()));
  }
}
