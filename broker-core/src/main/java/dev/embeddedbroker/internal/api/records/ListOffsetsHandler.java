package dev.embeddedbroker.internal.api.records;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.OffsetSearch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.jspecify.annotations.Nullable;

/** ListOffsets: by timestamp, and the special timestamps that name a place in the log. */
public final class ListOffsetsHandler
    implements Handler<ListOffsetsRequestData, ListOffsetsResponseData> {
  private static final int CONSUMER = -1;
  private static final int DEBUGGING_TOOL = -2;

  private final Cluster cluster;
  private final Access access;

  public ListOffsetsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public ListOffsetsRequestData newRequest() {
    return new ListOffsetsRequestData();
  }

  @Override
  public Reply<ListOffsetsResponseData> handle(ListOffsetsRequestData request, Caller caller) {
    if (request.isolationLevel() != 0 && request.isolationLevel() != 1) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    return reply(
        request,
        (id, asked) -> {
          if (!access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, id.topic())) {
            return failed(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
          }
          return asked.size() > 1
              ? failed(ErrorCode.INVALID_REQUEST)
              : list(id, asked.get(0), request, caller);
        });
  }

  @Override
  public Subject subject(ListOffsetsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(byPartition(request).keySet());
  }

  @Override
  public Reply<ListOffsetsResponseData> refuse(
      ListOffsetsRequestData request, Caller caller, Refusal refusal) {
    return reply(request, (id, asked) -> failed(refusal.error()));
  }

  private ListOffsetsPartitionResponse list(
      PartitionId id, ListOffsetsPartition wanted, ListOffsetsRequestData request, Caller caller) {
    Query query = Query.of(wanted.timestamp());
    if (query == null || caller.version() < query.firstVersion) {
      return failed(ErrorCode.UNSUPPORTED_VERSION);
    }
    Partition partition = cluster.partition(id);
    if (partition == null) {
      return failed(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    ErrorCode error = partition.checkLeader(caller.nodeId(), wanted.currentLeaderEpoch());
    boolean followerWillDo =
        request.replicaId() == DEBUGGING_TOOL && partition.replicas().contains(caller.nodeId());
    if (error != ErrorCode.NONE && !(error == ErrorCode.NOT_LEADER_OR_FOLLOWER && followerWillDo)) {
      return failed(error);
    }
    PartitionLog log = partition.log();
    long visibleEnd = visibleEnd(log, request);
    OffsetSearch.Found found =
        switch (query) {
          case LATEST -> new OffsetSearch.Found(visibleEnd, -1, partition.leaderEpoch());
          case EARLIEST, EARLIEST_LOCAL ->
              new OffsetSearch.Found(
                  log.startOffset(), -1, log.epochs(partition.leaderEpoch()).at(log.startOffset()));
          case BY_TIME -> below(visibleEnd, OffsetSearch.firstAtOrAfter(log, wanted.timestamp()));
          case MAX_TIMESTAMP -> below(visibleEnd, OffsetSearch.firstWithMaxTimestamp(log));
          // Nothing is ever in tiered storage, or on its way there.
          case LATEST_TIERED, EARLIEST_PENDING_UPLOAD -> null;
        };
    boolean fromTheEnd =
        query == Query.LATEST
            || (found == null && (query == Query.BY_TIME || query == Query.MAX_TIMESTAMP));
    if (fromTheEnd && request.replicaId() == CONSUMER && partition.lagsBehindItsElection()) {
      // The last leader may have given out a higher offset (KIP-207).
      return failed(
          caller.version() >= 5 ? ErrorCode.OFFSET_NOT_AVAILABLE : ErrorCode.LEADER_NOT_AVAILABLE);
    }
    return found == null
        ? new ListOffsetsPartitionResponse()
        : new ListOffsetsPartitionResponse()
            .setOffset(found.offset())
            .setTimestamp(found.timestamp())
            .setLeaderEpoch(caller.version() >= 4 ? found.leaderEpoch() : -1);
  }

  private static long visibleEnd(PartitionLog log, ListOffsetsRequestData request) {
    if (request.replicaId() != CONSUMER) {
      return log.endOffset();
    }
    return request.isolationLevel() == 1 ? log.lastStableOffset() : log.highWatermark();
  }

  private static OffsetSearch.@Nullable Found below(long end, OffsetSearch.@Nullable Found found) {
    return found != null && found.offset() < end ? found : null;
  }

  private static ListOffsetsPartitionResponse failed(ErrorCode error) {
    return new ListOffsetsPartitionResponse().setErrorCode(error.code());
  }

  private static Map<PartitionId, List<ListOffsetsPartition>> byPartition(
      ListOffsetsRequestData request) {
    Map<PartitionId, List<ListOffsetsPartition>> asked = new LinkedHashMap<>();
    for (ListOffsetsTopic topic : request.topics()) {
      for (ListOffsetsPartition wanted : topic.partitions()) {
        asked
            .computeIfAbsent(
                new PartitionId(topic.name(), wanted.partitionIndex()), id -> new ArrayList<>(1))
            .add(wanted);
      }
    }
    return asked;
  }

  private static Reply<ListOffsetsResponseData> reply(
      ListOffsetsRequestData request,
      BiFunction<PartitionId, List<ListOffsetsPartition>, ListOffsetsPartitionResponse> list) {
    Map<String, ListOffsetsTopicResponse> topics = new LinkedHashMap<>();
    byPartition(request)
        .forEach(
            (id, asked) ->
                topics
                    .computeIfAbsent(
                        id.topic(), name -> new ListOffsetsTopicResponse().setName(name))
                    .partitions()
                    .add(list.apply(id, asked).setPartitionIndex(id.partition())));
    return Reply.now(new ListOffsetsResponseData().setTopics(List.copyOf(topics.values())));
  }

  /** What a timestamp asks for. */
  private enum Query {
    BY_TIME(0, 1),
    LATEST(-1, 1),
    EARLIEST(-2, 1),
    MAX_TIMESTAMP(-3, 7),
    EARLIEST_LOCAL(-4, 8),
    LATEST_TIERED(-5, 9),
    EARLIEST_PENDING_UPLOAD(-6, 11);

    private final long code;
    private final int firstVersion;

    Query(long code, int firstVersion) {
      this.code = code;
      this.firstVersion = firstVersion;
    }

    static @Nullable Query of(long timestamp) {
      for (Query query : values()) {
        if (query.code == Math.min(timestamp, 0)) {
          return query;
        }
      }
      return null;
    }
  }
}
