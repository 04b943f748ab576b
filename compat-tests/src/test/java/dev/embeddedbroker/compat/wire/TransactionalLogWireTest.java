package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ScriptedProducer.fetch;
import static dev.embeddedbroker.compat.wire.ScriptedProducer.plainRecord;
import static dev.embeddedbroker.compat.wire.ScriptedProducer.producersOf;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;

class TransactionalLogWireTest {
  // Alone, since Kafka verifies writes in batches and words the errors for the first one's version.
  @WireCase(value = Api.PRODUCE, from = 10, to = 12, alone = true)
  void writesAreVerifiedOrAdded(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.record(topic, 0).setTransactionalId(null));
    wire.call(producer.named("").record(topic, 0));
    wire.call(producer.named(wire.transactionalId("unknown")).record(topic, 0));
    wire.call(producer.withWrongProducerId().record(topic, 0));
    wire.call(producer.record(topic, 0));
    producer.compareState();
    wire.call(producer.add(topic.name(), 0), 3);
    wire.call(producer.atEpoch(1).record(topic, 0));
    wire.call(producer.record(topic, 0));
    wire.call(producer.record(topic, 2));
    wire.call(producer.named(null).record(topic, 1));
    producer.end(producer.commit());
    wire.call(producer.record(topic, 1));
    wire.call(producersOf(topic.name(), 0));
  }

  // Alone, for the same reason.
  @WireCase(value = Api.PRODUCE, from = 11, to = 12, alone = true)
  void firstSequenceOfATransaction(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var late = ScriptedProducer.start(wire, "late");
    wire.call(late.add(topic.name(), 0), 3);
    wire.call(late.record(topic, 42));
    late.end(late.abort());

    var overtaken = ScriptedProducer.start(wire, "overtaken");
    wire.call(overtaken.record(topic, 0));
    wire.call(overtaken.add(topic.name(), 0), 3);
    wire.call(overtaken.record(topic, 1));
    overtaken.end(overtaken.abort());
  }

  @WireCase(value = Api.PRODUCE, from = 13)
  void sequencesOfAnIdempotentProducer(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var producer = ScriptedProducer.start(wire, null, -1);
    for (int sequence : new int[] {42, 43, 44, 45, 46, 42, 47, 42, 43, 49}) {
      wire.connect().call(producer.record(topic, sequence));
    }
    wire.call(producer.atEpoch(1).record(topic, 48));
    wire.call(producer.atEpoch(1).record(topic, 0));
    wire.call(producer.record(topic, 47));

    var wrapping = ScriptedProducer.start(wire, null, -1);
    wire.call(wrapping.record(topic, Integer.MAX_VALUE));
    wire.call(wrapping.record(topic, 0));
    wire.call(producersOf(topic.name(), 0));
  }

  @WireCase(value = Api.FETCH, from = 18)
  void isolationLevels(Wire wire) {
    TestTopic topic = wire.createTopic("out", 1);
    var first = ScriptedProducer.start(wire, "first");
    var second = ScriptedProducer.start(wire, "second");
    wire.call(first.record(topic, 0));
    wire.call(plainRecord(topic));
    wire.call(second.record(topic, 0));
    compareReads(wire, topic, 0);
    first.end(first.abort());
    compareReads(wire, topic, 0);
    compareReads(wire, topic, 3);
    second.end(second.commit());
    wire.call(first.atEpoch(1).record(topic, 0));
    first.end(first.atEpoch(1).abort());
    for (long offset : new long[] {0, 3, 4, 7}) {
      compareReads(wire, topic, offset);
    }
  }

  @WireCase(Api.WRITE_TXN_MARKERS)
  void abortingByHand(Wire wire) {
    TestTopic topic = wire.createTopic("out", 2, "message.timestamp.type=LogAppendTime");
    var first = ScriptedProducer.start(wire, "t");
    wire.call(first.bump());
    var producer = first.atEpoch(1);
    wire.call(producer.record(topic, 0));
    wire.call(new WriteTxnMarkersRequestData());
    wire.call(producer.abortMarker(0, wire.name("missing"), 0));
    wire.call(first.abortMarker(0, topic.name(), 0));
    wire.call(producer.abortMarker(-2, topic.name(), 0));
    WriteTxnMarkersRequestData unbumped = producer.abortMarker(0, topic.name(), 0);
    unbumped.markers().get(0).setTransactionVersion((byte) 2);
    wire.call(unbumped);
    wire.call(producer.abortMarker(0, topic.name(), 0, 1, 2));
    wire.call(unbumped);
    wire.call(producer.abortMarker(-1, topic.name(), 0));
    wire.call(fetch(topic, 0, 1));
    wire.call(producersOf(topic.name(), 0, 1));
    producer.compareState();
    producer.end(producer.commit());
    wire.call(fetch(topic, 0, 1));
  }

  @WireCase(Api.DESCRIBE_PRODUCERS)
  void describingProducers(Wire wire) {
    TestTopic topic = wire.createTopic("out", 2);
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(ScriptedProducer.start(wire, null, -1).record(topic, 7));
    wire.call(plainRecord(topic));
    wire.call(producer.record(topic, 0));
    wire.call(producersOf(topic.name(), 0, 1, 2, -1, 0));
    wire.call(producersOf(wire.name("missing"), 0));
    wire.call(producersOf("no spaces", 0));
    wire.call(producersOf("", 0));
    producer.end(producer.commit());
    wire.call(producersOf(topic.name(), 0));
  }

  private static void compareReads(Wire wire, TestTopic topic, long offset) {
    for (int isolation = 0; isolation <= 1; isolation++) {
      wire.call(fetch(topic, offset, isolation));
      wire.call(fetch(topic, offset, isolation), 4);
      wire.call(
          new ListOffsetsRequestData()
              .setReplicaId(-1)
              .setIsolationLevel((byte) isolation)
              .setTopics(
                  List.of(
                      new ListOffsetsRequestData.ListOffsetsTopic()
                          .setName(topic.name())
                          .setPartitions(
                              List.of(
                                  new ListOffsetsRequestData.ListOffsetsPartition()
                                      .setTimestamp(-1))))));
    }
  }
}
