package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.protocol.Encoding;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.coordinator.transaction.generated.TransactionLogKey;
import org.apache.kafka.coordinator.transaction.generated.TransactionLogValue;

/** Writes the state of transactional ids to {@code __transaction_state}, in Kafka's format. */
record TransactionLog(Cluster cluster, Features features, BrokerTime time) {
  private static final List<TransactionState> BY_CODE =
      List.of(
          TransactionState.EMPTY,
          TransactionState.ONGOING,
          TransactionState.PREPARE_COMMIT,
          TransactionState.PREPARE_ABORT,
          TransactionState.COMPLETE_COMMIT,
          TransactionState.COMPLETE_ABORT);

  /** An id that has expired gets a tombstone. */
  void write(TransactionView transaction, long previousProducerId, TransactionProtocol protocol) {
    TransactionLogKey key = new TransactionLogKey().setTransactionalId(transaction.id());
    byte[] value =
        transaction.state() == TransactionState.DEAD
            ? null
            : value(transaction, previousProducerId, protocol);
    cluster.writeState(
        InternalTopic.TRANSACTIONS,
        transaction.id(),
        Batches.plain(
            List.of(
                new SimpleRecord(
                    time.now(), Encoding.prefixed(key.apiKey(), key, (short) 0), value))));
  }

  private byte[] value(
      TransactionView transaction, long previousProducerId, TransactionProtocol protocol) {
    Map<String, TransactionLogValue.PartitionsSchema> topics = new LinkedHashMap<>();
    for (PartitionId id : transaction.partitions()) {
      topics
          .computeIfAbsent(
              id.topic(), name -> new TransactionLogValue.PartitionsSchema().setTopic(name))
          .partitionIds()
          .add(id.partition());
    }
    TransactionLogValue value =
        new TransactionLogValue()
            .setProducerId(transaction.producer().id())
            .setProducerEpoch(transaction.producer().epoch())
            .setTransactionTimeoutMs(transaction.timeoutMillis())
            .setTransactionStatus((byte) BY_CODE.indexOf(transaction.state()))
            .setTransactionPartitions(
                transaction.state() == TransactionState.EMPTY ? null : List.copyOf(topics.values()))
            .setTransactionLastUpdateTimestampMs(time.now())
            .setTransactionStartTimestampMs(transaction.startedAt());
    short version = (short) Math.min(1, features.level("transaction.version"));
    if (version > 0) {
      value
          .setPreviousProducerId(previousProducerId)
          .setClientTransactionVersion((short) (protocol == TransactionProtocol.V2 ? 2 : 0));
    }
    return Encoding.prefixed(version, value, version);
  }
}
