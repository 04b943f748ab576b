package dev.embeddedbroker.internal.api.records;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.CleanupPolicy;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsTopicResult;

/** DeleteRecords, which moves the start of a log (KIP-107). */
public final class DeleteRecordsHandler
    implements Handler<DeleteRecordsRequestData, DeleteRecordsResponseData> {
  private static final long HIGH_WATERMARK = -1;

  private final Cluster cluster;
  private final Access access;

  public DeleteRecordsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public DeleteRecordsRequestData newRequest() {
    return new DeleteRecordsRequestData();
  }

  @Override
  public Reply<DeleteRecordsResponseData> handle(DeleteRecordsRequestData request, Caller caller) {
    return reply(
        request,
        (id, offset) -> {
          try {
            return new DeleteRecordsPartitionResult()
                .setLowWatermark(delete(logOf(id, caller), offset));
          } catch (Refusal refusal) {
            return failed(refusal);
          }
        });
  }

  @Override
  public Subject subject(DeleteRecordsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(offsets(request).keySet());
  }

  @Override
  public Reply<DeleteRecordsResponseData> refuse(
      DeleteRecordsRequestData request, Caller caller, Refusal refusal) {
    return reply(request, (id, offset) -> failed(refusal));
  }

  private PartitionLog logOf(PartitionId id, Caller caller) {
    access.require(caller, Operation.DELETE, Resource.TOPIC, id.topic());
    Partition partition = cluster.partition(id);
    if (partition == null) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    if (partition.topic().isInternal()) {
      throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION);
    }
    if (partition.leader() != caller.nodeId()) {
      throw new Refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }
    Settings config = partition.topic().config();
    if (CleanupPolicy.COMPACT.appliesTo(config) && !CleanupPolicy.DELETE.appliesTo(config)) {
      throw new Refusal(ErrorCode.POLICY_VIOLATION);
    }
    return partition.log();
  }

  private static long delete(PartitionLog log, long offset) {
    if (offset < HIGH_WATERMARK || offset > log.highWatermark()) {
      throw new Refusal(ErrorCode.OFFSET_OUT_OF_RANGE);
    }
    log.deleteBefore(offset == HIGH_WATERMARK ? log.highWatermark() : offset);
    return log.startOffset();
  }

  /** Of two entries for one partition, only the last counts. */
  private static Map<PartitionId, Long> offsets(DeleteRecordsRequestData request) {
    Map<PartitionId, Long> offsets = new LinkedHashMap<>();
    for (DeleteRecordsRequestData.DeleteRecordsTopic topic : request.topics()) {
      topic
          .partitions()
          .forEach(p -> offsets.put(new PartitionId(topic.name(), p.partitionIndex()), p.offset()));
    }
    return offsets;
  }

  private static DeleteRecordsPartitionResult failed(Refusal refusal) {
    return new DeleteRecordsPartitionResult().setLowWatermark(-1).setErrorCode(refusal.code());
  }

  private static Reply<DeleteRecordsResponseData> reply(
      DeleteRecordsRequestData request,
      BiFunction<PartitionId, Long, DeleteRecordsPartitionResult> delete) {
    DeleteRecordsResponseData response = new DeleteRecordsResponseData();
    offsets(request)
        .forEach(
            (id, offset) -> {
              DeleteRecordsTopicResult topic = response.topics().find(id.topic());
              if (topic == null) {
                topic = new DeleteRecordsTopicResult().setName(id.topic());
                response.topics().add(topic);
              }
              topic.partitions().add(delete.apply(id, offset).setPartitionIndex(id.partition()));
            });
    return Reply.now(response);
  }
}
