package dev.embeddedbroker.internal.api.records;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.fetch.Cursor;
import dev.embeddedbroker.internal.fetch.Fetch;
import dev.embeddedbroker.internal.fetch.Fetches;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;

/** Fetch, with sessions (KIP-227) and topic ids from version 13. */
public final class FetchHandler implements Handler<FetchRequestData, FetchResponseData> {
  /** What fails a fetch as a whole. */
  public static final Set<ErrorCode> SESSION_ERRORS =
      Set.of(
          ErrorCode.FETCH_SESSION_ID_NOT_FOUND,
          ErrorCode.INVALID_FETCH_SESSION_EPOCH,
          ErrorCode.FETCH_SESSION_TOPIC_ID_ERROR);

  private final Fetches fetches;
  private final Access access;
  private final boolean yields;

  public FetchHandler(Domain domain) {
    this.fetches = domain.fetches();
    this.access = domain.access();
    this.yields = !domain.configs().kafkaDefaults();
  }

  @Override
  public FetchRequestData newRequest() {
    return new FetchRequestData();
  }

  @Override
  public Reply<FetchResponseData> handle(FetchRequestData request, Caller caller) {
    if (request.isolationLevel() != 0 && request.isolationLevel() != 1) {
      return Reply.now(unreadable(request, caller));
    }
    Reply<FetchResponseData> reply = Reply.parked();
    Fetch fetch = fetches.start(request, caller, mayRead(request, caller), reply::complete);
    if (yields) {
      reply.onQueued(next -> yieldTo(next, fetch));
    }
    return reply.onAbandon(fetch::abandon).onHurry(fetch::answerNow);
  }

  @Override
  public Subject subject(FetchRequestData request, Caller caller) {
    List<PartitionId> partitions = new ArrayList<>();
    for (Cursor.Key key : fetches.keysOf(request, caller)) {
      ClusterTopic topic = fetches.topicOf(key);
      partitions.add(new PartitionId(topic == null ? key.topic() : topic.name(), key.partition()));
    }
    return Subject.NONE.withPartitions(partitions);
  }

  @Override
  public Reply<FetchResponseData> refuse(FetchRequestData request, Caller caller, Refusal refusal) {
    if (caller.version() >= 7 && SESSION_ERRORS.contains(refusal.error())) {
      return Reply.now(new FetchResponseData().setErrorCode(refusal.code()));
    }
    // Clients act on other codes only per partition. With no session id, they start a new session.
    return Reply.now(Fetches.failing(fetches.keysOf(request, caller), refusal.error()));
  }

  private Predicate<String> mayRead(FetchRequestData request, Caller caller) {
    if (Fetches.replicaId(request, caller) >= 0) {
      boolean isBroker = access.allowsOnCluster(caller, Operation.CLUSTER_ACTION);
      return topic -> isBroker;
    }
    return topic -> access.allows(caller, Operation.READ, Resource.TOPIC, topic);
  }

  private FetchResponseData unreadable(FetchRequestData request, Caller caller) {
    Set<Cursor.Key> listed = caller.version() < 13 ? fetches.keysOf(request, caller) : Set.of();
    return Fetches.failing(listed, ErrorCode.UNKNOWN_SERVER_ERROR)
        .setErrorCode(ErrorCode.UNKNOWN_SERVER_ERROR.code())
        .setSessionId(request.sessionId());
  }

  // Otherwise a consumer's offset look-ups wait out fetch.max.wait.ms.
  private static void yieldTo(Call<?, ?> next, Fetch parked) {
    if (!(next.request() instanceof FetchRequestData)) {
      parked.answerIfEmpty();
    }
  }
}
