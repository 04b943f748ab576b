package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.log.ProducerStates;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Collection;
import org.apache.kafka.common.record.TimestampType;

/** Writes the markers that end transactions. */
public final class Markers {
  private final Cluster cluster;
  private final BrokerTime time;

  Markers(Cluster cluster, BrokerTime time) {
    this.cluster = cluster;
    this.time = time;
  }

  /** Appends the marker, or refuses it as one from a fenced producer or coordinator. */
  public void write(Partition partition, Marker marker) {
    long producerId = marker.producer().id();
    short epoch = marker.producer().epoch();
    ProducerStates producers = partition.log().producers();
    // A version 2 marker bumps the epoch, so this one is late, and must not end the next
    // transaction (KIP-1228).
    if (marker.protocol() == TransactionProtocol.V2
        && epoch != Short.MAX_VALUE
        && producers.isInTransaction(producerId, epoch)) {
      throw new Refusal(ErrorCode.INVALID_PRODUCER_EPOCH);
    }
    producers.checkMarker(producerId, epoch, marker.coordinatorEpoch());
    byte[] bytes =
        Batches.marker(producerId, epoch, marker.end(), marker.coordinatorEpoch(), time.now());
    Batch batch = cluster.ownBatch(bytes);
    if (partition.topic().config().getString("message.timestamp.type").equals("LogAppendTime")) {
      batch.decoded().setMaxTimestamp(TimestampType.LOG_APPEND_TIME, batch.maxTimestamp());
    }
    cluster.append(partition, batch);
  }

  /** Nodes share their logs, so a partition with no leader gets its marker at once too. */
  void writeAll(
      String transactionalId,
      Collection<PartitionId> partitions,
      ProducerEpoch producer,
      TransactionEnd end,
      TransactionProtocol protocol) {
    int coordinatorEpoch =
        cluster.homeOf(InternalTopic.TRANSACTIONS, transactionalId).leaderEpoch();
    Marker marker = new Marker(producer, end, coordinatorEpoch, protocol);
    for (PartitionId id : partitions) {
      Partition partition = cluster.partition(id);
      try {
        if (partition != null) {
          write(partition, marker);
        }
      } catch (Refusal overtaken) {
        // An operator's marker with a later epoch got there first. The other partitions still end.
      }
    }
  }
}
