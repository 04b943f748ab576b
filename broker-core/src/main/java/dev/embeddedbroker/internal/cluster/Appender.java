package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.BatchValidator;
import dev.embeddedbroker.internal.log.ClientBatch;
import dev.embeddedbroker.internal.log.MissingCodec;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.log.ProducerStates;
import dev.embeddedbroker.internal.log.RejectedRecords;
import dev.embeddedbroker.internal.logging.Warnings;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Appends what producers send: it checks the partition, then the batch, then its sequence. */
public final class Appender {
  // Kafka reports the start of the log with every error but these.
  private static final Set<ErrorCode> WITHOUT_START_OFFSET =
      Set.of(
          ErrorCode.MESSAGE_TOO_LARGE, ErrorCode.RECORD_LIST_TOO_LARGE, ErrorCode.CORRUPT_MESSAGE);

  private final Cluster cluster;
  private final BrokerTime time;
  private final Warnings warnings = new Warnings();

  public Appender(Cluster cluster, BrokerTime time) {
    this.cluster = cluster;
    this.time = time;
  }

  /**
   * Appends the batch, or finds the earlier append that it repeats, or says why it does neither.
   */
  public Result append(Partition partition, ClientBatch sent, short acks, int nodeId) {
    if (partition.leader() != nodeId) {
      return Failed.of(ErrorCode.NOT_LEADER_OR_FOLLOWER, null);
    }
    long start = partition.log().startOffset();
    try {
      if (acks == -1 && partition.lacksInSyncReplicas()) {
        throw new Refusal(ErrorCode.NOT_ENOUGH_REPLICAS);
      }
      return store(partition, sent);
    } catch (Refusal refusal) {
      // Kafka logs the reason for these, and sends only the code. Our own limits name themselves.
      return new Failed(
          refusal.error(),
          refusal.error() == ErrorCode.POLICY_VIOLATION ? refusal.getMessage() : null,
          List.of(),
          WITHOUT_START_OFFSET.contains(refusal.error()) ? -1 : start);
    } catch (RejectedRecords rejected) {
      return new Failed(rejected.error(), rejected.getMessage(), rejected.culprits(), start);
    } catch (MissingCodec missing) {
      // Many clients show only the code.
      String message = String.valueOf(missing.getMessage());
      warnings.once(message, message);
      return Failed.of(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE, missing.getMessage());
    }
  }

  private Stored store(Partition partition, ClientBatch sent) {
    Settings config = partition.topic().config();
    PartitionLog log = partition.log();
    Batch batch =
        cluster.arriving(
            BatchValidator.admit(sent, partition.id(), config, time, cluster.capacity().limits));
    ProducerStates.Appended earlier = log.producers().checkSequence(batch);
    if (earlier != null) {
      return new Stored(
          earlier.baseOffset(),
          earlier.timestamp(),
          log.startOffset(),
          earlier.baseOffset() + batch.recordCount());
    }
    cluster.capacity().requireRoomForRecords(batch.size());

    cluster.append(partition, batch);
    long appendTime = BatchValidator.usesLogAppendTime(config) ? batch.maxTimestamp() : -1;
    return new Stored(batch.baseOffset(), appendTime, log.startOffset(), batch.lastOffset() + 1);
  }

  /** How an append ended. */
  public sealed interface Result {}

  /** The batch is in the log. */
  public record Stored(long baseOffset, long logAppendTime, long logStartOffset, long nextOffset)
      implements Result {}

  /** Nothing was stored. */
  public record Failed(
      ErrorCode error,
      @Nullable String message,
      List<RejectedRecords.Culprit> culprits,
      long logStartOffset)
      implements Result {
    public static Failed of(ErrorCode error, @Nullable String message) {
      return new Failed(error, message, List.of(), -1);
    }
  }
}
