package dev.embeddedbroker.internal.txn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.log.ProducerStates;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.ManualTime;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** A transaction coordinator and one topic, on a clock that the test moves. */
final class Coordinator {
  static final String ID = "payer";
  static final int TIMEOUT = 60_000;

  final ManualTime real = new ManualTime();
  final BrokerTime time = real.brokerTime();
  final Features features = new Features(Release.CURRENT);
  final Cluster cluster;
  final Transactions transactions;
  final Partition partition;

  Coordinator(Map<String, String> config) {
    Configs configs = new Configs(config, 1, false);
    cluster = new Cluster(List.of(new ClusterNode(0, "localhost", 1)), configs, time);
    cluster.addListener(new ProducerExpiry(configs.broker(), time));
    transactions = new Transactions(cluster, configs, features, time);
    partition = cluster.createTopic("payments", cluster.place(1, 1), Map.of()).partitions().get(0);
  }

  static void assertRefused(ErrorCode error, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.error()).isEqualTo(error));
  }

  ProducerEpoch start() {
    return transactions.initialize(ID, null, TIMEOUT, 0);
  }

  ProducerEpoch bump(ProducerEpoch producer) {
    return transactions.initialize(ID, producer, TIMEOUT, 0);
  }

  ProducerEpoch startAtLastEpoch() {
    ProducerEpoch producer = start();
    while (producer.epoch() < Short.MAX_VALUE - 1) {
      producer = start();
    }
    return producer;
  }

  void write(ProducerEpoch producer, int sequence) {
    write(producer, sequence, 13);
  }

  void write(ProducerEpoch producer, int sequence, int produceVersion) {
    transactions.verifier().admitRecords(ID, producer, sequence, partition, (short) produceVersion);
    append(
        MemoryRecords.withTransactionalRecords(
            Compression.NONE,
            producer.id(),
            producer.epoch(),
            sequence,
            record(real.wallMillis())));
  }

  void writeIdempotent(ProducerEpoch producer, int sequence, long timestamp) {
    append(
        MemoryRecords.withIdempotentRecords(
            Compression.NONE, producer.id(), producer.epoch(), sequence, record(timestamp)));
  }

  ProducerEpoch end(ProducerEpoch producer, TransactionEnd end) {
    return transactions.end(ID, producer, end, TransactionProtocol.V2, 0);
  }

  TransactionView view() {
    return transactions.describe(ID, 0);
  }

  List<ProducerStates.Active> producers() {
    return partition.log().producers().active();
  }

  private void append(MemoryRecords records) {
    Batch batch = cluster.arriving(Batches.bytesOf(records));
    if (partition.log().producers().checkSequence(batch) == null) {
      cluster.append(partition, batch);
    }
  }

  private static SimpleRecord record(long timestamp) {
    return new SimpleRecord(timestamp, new byte[1]);
  }
}
