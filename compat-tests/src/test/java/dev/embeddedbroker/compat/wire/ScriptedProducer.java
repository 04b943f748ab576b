package dev.embeddedbroker.compat.wire;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeTransactionsRequestData;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The requests of one transactional producer, which a script may send in any order. */
final class ScriptedProducer {
  static final int TIMEOUT_MILLIS = 600_000;

  private final Wire wire;
  private final String transactionalId;
  private final long producerId;
  private final short epoch;

  ScriptedProducer(Wire wire, String transactionalId, long producerId, int epoch) {
    this.wire = wire;
    this.transactionalId = transactionalId;
    this.producerId = producerId;
    this.epoch = (short) epoch;
  }

  static ScriptedProducer start(Wire wire, String label) {
    return start(wire, wire.transactionalId(label), TIMEOUT_MILLIS);
  }

  /** With a null id, the producer is only idempotent. */
  static ScriptedProducer start(Wire wire, String id, int timeoutMillis) {
    InitProducerIdResponseData response =
        wire.settle(
            init(id).setTransactionTimeoutMs(timeoutMillis),
            (InitProducerIdResponseData r) -> r.errorCode() == 0);
    wire.compare("producer", response);
    return new ScriptedProducer(wire, id, response.producerId(), response.producerEpoch());
  }

  static InitProducerIdRequestData init(String id) {
    return new InitProducerIdRequestData()
        .setTransactionalId(id)
        .setTransactionTimeoutMs(TIMEOUT_MILLIS);
  }

  String id() {
    return transactionalId;
  }

  long producerId() {
    return producerId;
  }

  ScriptedProducer atEpoch(int other) {
    return new ScriptedProducer(wire, transactionalId, producerId, other);
  }

  ScriptedProducer named(String other) {
    return new ScriptedProducer(wire, other, producerId, epoch);
  }

  ScriptedProducer withWrongProducerId() {
    return new ScriptedProducer(wire, transactionalId, Long.MAX_VALUE, epoch);
  }

  InitProducerIdRequestData bump() {
    return init(transactionalId).setProducerId(producerId).setProducerEpoch(epoch);
  }

  /** Has the fields of both the clients' versions and the brokers'. */
  AddPartitionsToTxnRequestData add(String topic, Integer... partitions) {
    var wanted =
        new AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic()
            .setName(topic)
            .setPartitions(List.of(partitions));
    var transaction =
        new AddPartitionsToTxnRequestData.AddPartitionsToTxnTransaction()
            .setTransactionalId(transactionalId)
            .setProducerId(producerId)
            .setProducerEpoch(epoch);
    transaction.topics().add(wanted.duplicate());
    var request =
        new AddPartitionsToTxnRequestData()
            .setV3AndBelowTransactionalId(transactionalId)
            .setV3AndBelowProducerId(producerId)
            .setV3AndBelowProducerEpoch(epoch);
    request.v3AndBelowTopics().add(wanted);
    request.transactions().add(transaction);
    return request;
  }

  AddOffsetsToTxnRequestData addOffsets(String group) {
    return new AddOffsetsToTxnRequestData()
        .setTransactionalId(transactionalId)
        .setProducerId(producerId)
        .setProducerEpoch(epoch)
        .setGroupId(group);
  }

  TxnOffsetCommitRequestData offsets(String group, TestTopic topic, int partition, long offset) {
    return new TxnOffsetCommitRequestData()
        .setTransactionalId(transactionalId)
        .setProducerId(producerId)
        .setProducerEpoch(epoch)
        .setGroupId(group)
        .setTopics(
            List.of(
                new TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic()
                    .setName(topic.name())
                    .setTopicId(topic.id())
                    .setPartitions(
                        List.of(
                            new TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition()
                                .setPartitionIndex(partition)
                                .setCommittedOffset(offset)
                                .setCommittedLeaderEpoch(0)
                                .setCommittedMetadata("note")))));
  }

  /** One record for partition 0, in a transaction if the producer has a transactional id. */
  ProduceRequestData record(TestTopic topic, int sequence) {
    var record =
        new SimpleRecord(Wire.BASE_TIME, ("v" + sequence).getBytes(StandardCharsets.UTF_8));
    return produce(
            topic,
            transactionalId == null
                ? MemoryRecords.withIdempotentRecords(
                    Compression.NONE, producerId, epoch, sequence, record)
                : MemoryRecords.withTransactionalRecords(
                    Compression.NONE, producerId, epoch, sequence, record))
        .setTransactionalId(transactionalId);
  }

  static ProduceRequestData plainRecord(TestTopic topic) {
    return produce(
        topic,
        MemoryRecords.withRecords(
            Compression.NONE, new SimpleRecord(Wire.BASE_TIME, new byte[] {'p'})));
  }

  EndTxnRequestData commit() {
    return abort().setCommitted(true);
  }

  EndTxnRequestData abort() {
    return new EndTxnRequestData()
        .setTransactionalId(transactionalId)
        .setProducerId(producerId)
        .setProducerEpoch(epoch);
  }

  WriteTxnMarkersRequestData abortMarker(
      int coordinatorEpoch, String topic, Integer... partitions) {
    return new WriteTxnMarkersRequestData()
        .setMarkers(
            List.of(
                new WriteTxnMarkersRequestData.WritableTxnMarker()
                    .setProducerId(producerId)
                    .setProducerEpoch(epoch)
                    .setCoordinatorEpoch(coordinatorEpoch)
                    .setTopics(
                        List.of(
                            new WriteTxnMarkersRequestData.WritableTxnMarkerTopic()
                                .setName(topic)
                                .setPartitionIndexes(List.of(partitions))))));
  }

  /** Ends the transaction, and waits for the markers that Kafka writes after its reply. */
  void end(EndTxnRequestData request) {
    wire.call(request);
    compareState();
  }

  /** Compares the coordinator's state, once it is at rest. */
  void compareState() {
    awaitState(state -> !state.startsWith("Prepare"));
  }

  void awaitState(Predicate<String> wanted) {
    wire.eventually(
        new DescribeTransactionsRequestData().setTransactionalIds(List.of(transactionalId)),
        (DescribeTransactionsResponseData r) ->
            wanted.test(r.transactionStates().get(0).transactionState()));
  }

  /** Reads partition 0, at isolation level 0 (uncommitted) or 1 (committed). */
  static FetchRequestData fetch(TestTopic topic, long offset, int isolation) {
    return new FetchRequestData()
        .setIsolationLevel((byte) isolation)
        .setTopics(
            List.of(
                new FetchRequestData.FetchTopic()
                    .setTopic(topic.name())
                    .setTopicId(topic.id())
                    .setPartitions(
                        List.of(
                            new FetchRequestData.FetchPartition()
                                .setFetchOffset(offset)
                                .setPartitionMaxBytes(1 << 20)))));
  }

  static DescribeProducersRequestData producersOf(String topic, Integer... partitions) {
    var request = new DescribeProducersRequestData();
    request
        .topics()
        .add(
            new DescribeProducersRequestData.TopicRequest()
                .setName(topic)
                .setPartitionIndexes(List.of(partitions)));
    return request;
  }

  private static ProduceRequestData produce(TestTopic topic, MemoryRecords records) {
    var request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(60_000);
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic.name())
                .setTopicId(topic.id())
                .setPartitionData(
                    List.of(new ProduceRequestData.PartitionProduceData().setRecords(records))));
    return request;
  }
}
