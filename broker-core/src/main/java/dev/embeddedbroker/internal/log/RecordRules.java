package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;

/** What a topic asks of each record, and what the records of one batch came to. */
final class RecordRules implements Consumer<Record> {
  // A small compressed batch can hold many millions of bad records.
  private static final int MOST_CULPRITS_LISTED = 100_000;

  private final PartitionId partition;
  private final boolean needsKey;
  private final boolean keepsTimestamps;
  private final boolean claimsLogAppendTime;
  private final long maxAge;
  private final long maxLead;
  private final long brokerNow;
  private final long realNow;
  private final List<RejectedRecords.Culprit> culprits = new ArrayList<>();
  private int seen;
  private int rejected;
  private boolean badTimestamp;
  private boolean consecutive = true;
  private long maxTimestamp = RecordBatch.NO_TIMESTAMP;

  RecordRules(PartitionId partition, Settings topic, TimestampType claimed, BrokerTime time) {
    this.partition = partition;
    this.needsKey = CleanupPolicy.COMPACT.appliesTo(topic);
    this.keepsTimestamps = !BatchValidator.usesLogAppendTime(topic);
    this.claimsLogAppendTime = claimed == TimestampType.LOG_APPEND_TIME;
    this.maxAge = topic.getLong("message.timestamp.before.max.ms");
    this.maxLead = topic.getLong("message.timestamp.after.max.ms");
    this.brokerNow = time.now();
    this.realNow = brokerNow - time.offset();
  }

  @Override
  public void accept(Record record) {
    long timestamp = record.timestamp();
    if (needsKey && !record.hasKey()) {
      reject("Compacted topic cannot accept message without key in topic partition " + partition);
    } else if (keepsTimestamps && timestamp != RecordBatch.NO_TIMESTAMP) {
      // Producers keep real time when a test moves the clock, so either clock may vouch for them.
      if (realNow - timestamp > maxAge || timestamp - brokerNow > maxLead) {
        rejectTimestamp(
            "Timestamp "
                + timestamp
                + " of message with offset "
                + record.offset()
                + " is out of range. The timestamp should be within ["
                + (realNow - maxAge)
                + ", "
                + (brokerNow + maxLead)
                + "]");
      }
    } else if (claimsLogAppendTime) {
      rejectTimestamp(
          "Invalid timestamp type in message "
              + record
              + ". Producer should not set timestamp type to LogAppendTime.");
    }
    maxTimestamp = Math.max(maxTimestamp, timestamp);
    consecutive &= record.offset() == seen;
    seen++;
  }

  long maxTimestamp() {
    return maxTimestamp;
  }

  boolean offsetsAreConsecutive() {
    return consecutive;
  }

  void requireAllAccepted() {
    if (badTimestamp) {
      throw new RejectedRecords(
          ErrorCode.INVALID_TIMESTAMP,
          "One or more records have been rejected due to invalid timestamp",
          culprits);
    }
    if (rejected > 0) {
      List<String> firstThree =
          culprits.stream()
              .limit(3)
              .map(c -> "RecordError(batchIndex=" + c.index() + ", message='" + c.reason() + "')")
              .toList();
      throw new RejectedRecords(
          ErrorCode.INVALID_RECORD,
          "One or more records have been rejected due to "
              + rejected
              + " record errors in total, and only showing the first three errors at most: "
              + firstThree,
          culprits);
    }
  }

  private void rejectTimestamp(String reason) {
    badTimestamp = true;
    reject(reason);
  }

  private void reject(String reason) {
    if (rejected++ < MOST_CULPRITS_LISTED) {
      culprits.add(new RejectedRecords.Culprit(seen, reason));
    }
  }
}
