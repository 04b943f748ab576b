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
import dev.embeddedbroker.internal.security.Access;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.jspecify.annotations.Nullable;

/** ListOffsets: by timestamp, and the special timestamps that name a place in the log. */
public final class ListOffsetsHandler
    implements Handler<ListOffsetsRequestData, ListOffsetsResponseData> {
  private static final long LATEST = -1;
  private static final long EARLIEST = -2;
  private static final long MAX_TIMESTAMP = -3;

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
    return reply(
        request,
        (topic, wanted) -> {
          if (!access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic)) {
            return failed(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
          }
          Partition partition = cluster.partition(topic, wanted.partitionIndex());
          if (partition == null) {
            return failed(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
          }
          ErrorCode error = partition.checkLeader(caller.nodeId(), wanted.currentLeaderEpoch());
          OffsetSearch.Found found =
              error == ErrorCode.NONE
                  ? search(partition, wanted.timestamp(), request.isolationLevel() == 1)
                  : null;
          return found == null
              ? failed(error)
              : new ListOffsetsResponseData.ListOffsetsPartitionResponse()
                  .setOffset(found.offset())
                  .setTimestamp(found.timestamp())
                  .setLeaderEpoch(caller.version() >= 4 ? found.leaderEpoch() : -1);
        });
  }

  @Override
  public Subject subject(ListOffsetsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topics().stream()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(p -> new PartitionId(topic.name(), p.partitionIndex())))
            .toList());
  }

  @Override
  public Reply<ListOffsetsResponseData> refuse(
      ListOffsetsRequestData request, Caller caller, Refusal refusal) {
    return reply(request, (topic, wanted) -> failed(refusal.error()));
  }

  private static OffsetSearch.@Nullable Found search(
      Partition partition, long timestamp, boolean committedOnly) {
    PartitionLog log = partition.log();
    long visibleEnd = committedOnly ? log.lastStableOffset() : log.endOffset();
    if (timestamp == LATEST || timestamp == EARLIEST) {
      return new OffsetSearch.Found(
          timestamp == LATEST ? visibleEnd : log.startOffset(), -1, partition.leaderEpoch());
    }
    OffsetSearch.Found found =
        timestamp == MAX_TIMESTAMP
            ? OffsetSearch.firstWithMaxTimestamp(log)
            : OffsetSearch.firstAtOrAfter(log, timestamp);
    return found != null && found.offset() < visibleEnd ? found : null;
  }

  private static ListOffsetsResponseData.ListOffsetsPartitionResponse failed(ErrorCode error) {
    return new ListOffsetsResponseData.ListOffsetsPartitionResponse().setErrorCode(error.code());
  }

  private static Reply<ListOffsetsResponseData> reply(
      ListOffsetsRequestData request,
      BiFunction<
              String,
              ListOffsetsRequestData.ListOffsetsPartition,
              ListOffsetsResponseData.ListOffsetsPartitionResponse>
          list) {
    ListOffsetsResponseData response = new ListOffsetsResponseData();
    for (ListOffsetsRequestData.ListOffsetsTopic topic : request.topics()) {
      response
          .topics()
          .add(
              new ListOffsetsResponseData.ListOffsetsTopicResponse()
                  .setName(topic.name())
                  .setPartitions(
                      topic.partitions().stream()
                          .map(
                              wanted ->
                                  list.apply(topic.name(), wanted)
                                      .setPartitionIndex(wanted.partitionIndex()))
                          .toList()));
    }
    return Reply.now(response);
  }
}
