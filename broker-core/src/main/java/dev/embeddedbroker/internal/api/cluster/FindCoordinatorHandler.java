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
import dev.embeddedbroker.internal.security.Access;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;

/** FindCoordinator, with several keys at once from version 4 (KIP-699). */
public final class FindCoordinatorHandler
    implements Handler<FindCoordinatorRequestData, FindCoordinatorResponseData> {
  private static final byte GROUP = 0;
  private static final byte TRANSACTION = 1;

  private final Cluster cluster;
  private final Access access;

  public FindCoordinatorHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public FindCoordinatorRequestData newRequest() {
    return new FindCoordinatorRequestData();
  }

  @Override
  public Reply<FindCoordinatorResponseData> handle(
      FindCoordinatorRequestData request, Caller caller) {
    if (request.keyType() != GROUP && request.keyType() != TRANSACTION) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    return reply(request, caller, key -> find(request.keyType(), key, caller));
  }

  @Override
  public Subject subject(FindCoordinatorRequestData request, Caller caller) {
    List<String> keys = caller.version() < 4 ? List.of(request.key()) : request.coordinatorKeys();
    return request.keyType() == GROUP
        ? Subject.NONE.withGroups(keys)
        : new Subject(Set.of(), Set.of(), Set.of(), Set.copyOf(keys));
  }

  @Override
  public Reply<FindCoordinatorResponseData> refuse(
      FindCoordinatorRequestData request, Caller caller, Refusal refusal) {
    return reply(
        request,
        caller,
        key -> failed(key, refusal.error()).setErrorMessage(refusal.messageOrStock()));
  }

  private FindCoordinatorResponseData.Coordinator find(byte keyType, String key, Caller caller) {
    Resource kind = keyType == GROUP ? Resource.GROUP : Resource.TRANSACTIONAL_ID;
    if (!access.allows(caller, Operation.DESCRIBE, kind, key)) {
      return failed(key, kind.denial());
    }
    ClusterNode node =
        cluster.node(
            cluster
                .homeOf(keyType == GROUP ? InternalTopic.OFFSETS : InternalTopic.TRANSACTIONS, key)
                .leader());
    return node == null
        ? failed(key, ErrorCode.COORDINATOR_NOT_AVAILABLE)
        : new FindCoordinatorResponseData.Coordinator()
            .setKey(key)
            .setNodeId(node.id())
            .setHost(node.host())
            .setPort(node.port());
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
