package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.protocol.Encoding;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.List;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.AbstractRecords;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Writes the state of groups to {@code __consumer_offsets}, in Kafka's formats. */
public final class GroupLog {
  private final Cluster cluster;
  private final BrokerTime time;

  public GroupLog(Cluster cluster, BrokerTime time) {
    this.cluster = cluster;
    this.time = time;
  }

  /** A record from one of Kafka's coordinator key and value classes. */
  public SimpleRecord entry(ApiMessage key, ApiMessage value, int valueVersion) {
    return new SimpleRecord(
        time.now(),
        keyBytes(key),
        Encoding.prefixed((short) valueVersion, value, (short) valueVersion));
  }

  public SimpleRecord tombstone(ApiMessage key) {
    return new SimpleRecord(time.now(), keyBytes(key), null);
  }

  /** Whether the topic's {@code max.message.bytes} allows a batch of these records. */
  public boolean fits(String groupId, List<SimpleRecord> records) {
    return AbstractRecords.estimateSizeInBytes(
            RecordBatch.MAGIC_VALUE_V2, CompressionType.NONE, records)
        <= cluster
            .homeOf(InternalTopic.OFFSETS, groupId)
            .topic()
            .config()
            .getInt("max.message.bytes");
  }

  /** The state of a share partition has a topic of its own. */
  public void writeShareState(String key, SimpleRecord record) {
    cluster.writeState(InternalTopic.SHARE_STATE, key, Batches.plain(List.of(record)));
  }

  public void write(String groupId, List<SimpleRecord> records) {
    if (!records.isEmpty()) {
      append(groupId, Batches.plain(records));
    }
  }

  void append(String groupId, byte[] batch) {
    cluster.append(cluster.homeOf(InternalTopic.OFFSETS, groupId), cluster.ownBatch(batch));
  }

  private static byte[] keyBytes(ApiMessage key) {
    return Encoding.prefixed(key.apiKey(), key, (short) 0);
  }
}
