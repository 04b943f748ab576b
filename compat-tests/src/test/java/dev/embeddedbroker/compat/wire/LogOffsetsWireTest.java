package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.LogRequests.at;
import static dev.embeddedbroker.compat.wire.LogRequests.deleteBefore;
import static dev.embeddedbroker.compat.wire.LogRequests.endOfEpoch;
import static dev.embeddedbroker.compat.wire.LogRequests.fetch;
import static dev.embeddedbroker.compat.wire.LogRequests.from;
import static dev.embeddedbroker.compat.wire.LogRequests.listOffsets;
import static dev.embeddedbroker.compat.wire.LogRequests.missingTopic;
import static dev.embeddedbroker.compat.wire.LogRequests.produce;
import static dev.embeddedbroker.compat.wire.LogRequests.store;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.record.internal.CompressionType;

class LogOffsetsWireTest {
  @WireCase(Api.LIST_OFFSETS)
  void everyMode(Wire wire) {
    TestTopic topic = wire.createTopic("t", 2);
    store(wire.link(), topic, 0, SentBatch.at(CompressionType.NONE, 100, 300));
    store(wire.link(), topic, 0, SentBatch.at(CompressionType.NONE, 200, 500, 500));
    store(wire.link(), topic, 0, SentBatch.at(CompressionType.NONE, 400));
    LongStream.concat(
            LongStream.rangeClosed(-7, 0),
            LongStream.of(100, 150, 350, 500, 501).map(time -> Wire.BASE_TIME + time))
        .forEach(timestamp -> wire.call(listOffsets(topic, at(0, timestamp), at(1, timestamp))));
    wire.call(listOffsets(topic, at(0, -1), at(0, -2), at(1, -1), at(2, -1), at(3, -9)));
    wire.call(listOffsets(missingTopic(wire), at(0, -1)));
    wire.call(
        listOffsets(
            topic, at(0, -1).setCurrentLeaderEpoch(1), at(1, -1).setCurrentLeaderEpoch(-2)));
    wire.call(listOffsets(topic, at(0, -1).setCurrentLeaderEpoch(0)).setIsolationLevel((byte) 1));
    wire.call(listOffsets(topic, at(0, -1)).setIsolationLevel((byte) 2));
    wire.call(listOffsets(topic, at(0, -1)).setReplicaId(5));
  }

  @WireCase(value = Api.LIST_OFFSETS, from = 11)
  void searchIsExactInEveryCodec(Wire wire) {
    TestTopic topic = wire.createTopic("t", CompressionType.values().length);
    for (CompressionType codec : CompressionType.values()) {
      store(wire.link(), topic, codec.id, SentBatch.at(codec, 100, 300, 200, 400, 50));
      wire.call(listOffsets(topic, at(codec.id, Wire.BASE_TIME + 150)));
      wire.call(listOffsets(topic, at(codec.id, -3)));
    }
  }

  @WireCase(Api.OFFSET_FOR_LEADER_EPOCH)
  void endOfTheOnlyEpoch(Wire wire) {
    TestTopic topic = wire.createTopic("t", 2);
    store(wire.link(), topic, 0, SentBatch.of("a", "b"));
    for (int partition = 0; partition <= 2; partition++) {
      for (int epoch = -2; epoch <= 1; epoch++) {
        wire.call(endOfEpoch(topic, partition, epoch, -1));
        wire.call(endOfEpoch(topic, partition, 0, epoch));
      }
    }
    wire.call(endOfEpoch(missingTopic(wire), 0, 0, -1));
  }

  @WireCase(Api.DELETE_RECORDS)
  void deletesInsideABatch(Wire wire) {
    TestTopic topic = wire.createTopic("t", 2);
    store(
        wire.link(),
        topic,
        0,
        SentBatch.at(CompressionType.GZIP, LongStream.range(0, 10).toArray()));
    for (long offset : new long[] {5, 5, 3, 11, -2}) {
      wire.call(deleteBefore(topic, 0, offset));
    }
    for (long timestamp : new long[] {-2, -3, -4, 0}) {
      wire.call(listOffsets(topic, at(0, timestamp)));
    }
    wire.call(fetch(topic, from(0, 4)));
    wire.call(fetch(topic, from(0, 5)));
    wire.call(deleteBefore(topic, 0, 8, 6));
    wire.call(deleteBefore(topic, 0, -1));
    wire.call(listOffsets(topic, at(0, -2)));
    wire.call(produce(topic, 0, SentBatch.of("after")));
    wire.call(deleteBefore(topic, 1, 0));
    wire.call(deleteBefore(topic, 2, 0));
    wire.call(deleteBefore(missingTopic(wire), 0, 0));
  }

  @WireCase(value = Api.DELETE_RECORDS, from = 2)
  void cleanupPolicyDecides(Wire wire) {
    List<String> policies = List.of("compact", "compact,delete", "");
    for (String policy : policies) {
      wire.call(
          deleteBefore(
              wire.createTopic("t" + policies.indexOf(policy), 1, "cleanup.policy=" + policy),
              0,
              0));
    }
    wire.group("creates-the-topic");
    wire.call(deleteBefore(new TestTopic("__consumer_offsets", Uuid.ZERO_UUID), 0, 0));
  }
}
