package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.LogRequests.also;
import static dev.embeddedbroker.compat.wire.LogRequests.fetch;
import static dev.embeddedbroker.compat.wire.LogRequests.from;
import static dev.embeddedbroker.compat.wire.LogRequests.missingTopic;
import static dev.embeddedbroker.compat.wire.LogRequests.produce;
import static dev.embeddedbroker.compat.wire.SentBatch.record;
import static org.apache.kafka.common.record.internal.CompressionType.GZIP;
import static org.apache.kafka.common.record.internal.CompressionType.NONE;

import dev.embeddedbroker.Api;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

class ProduceWireTest {
  private static final long DAY = 86_400_000;

  @WireCase(Api.PRODUCE)
  void appendsAndRefusals(Wire wire) {
    TestTopic topic = wire.createTopic("t", 2, "cleanup.policy=compact");
    for (CompressionType codec : CompressionType.values()) {
      wire.call(produce(topic, 0, SentBatch.at(codec, 2, 1)));
    }
    RecordHeader[] headers = {
      new RecordHeader("h", null), new RecordHeader("h", new byte[] {0, -1})
    };
    SimpleRecord binary = new SimpleRecord(Wire.BASE_TIME, new byte[] {-128}, new byte[0], headers);
    wire.call(
        produce(topic, 1, SentBatch.of(NONE, binary, record(0, "", null))).setAcks((short) 1));
    wire.call(produce(topic, 1, SentBatch.of("bad acks")).setAcks((short) 2));
    wire.call(produce(topic, 1, SentBatch.of(NONE, record(0, "k", "v"), record(0, null, "v"))));
    wire.call(also(produce(topic, 1, SentBatch.of("first")), topic, 1, SentBatch.of("second")));
    wire.call(also(produce(topic, 2, SentBatch.of("v")), topic, -1, SentBatch.of("v")));
    wire.call(
        also(produce(missingTopic(wire), 0, SentBatch.of("v")), topic, 1, SentBatch.of("kept")));
    wire.call(new ProduceRequestData().setAcks((short) 1));
    wire.call(fetch(topic, from(0, 0), from(1, 0)));
  }

  @WireCase(value = Api.PRODUCE, from = 13)
  void damagedBatches(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    wire.call(produce(topic, 0, SentBatch.of("earlier")));
    for (CompressionType codec : CompressionType.values()) {
      Supplier<SentBatch> batch = () -> SentBatch.at(codec, 1, 2);
      Stream.of(
              batch.get().damage(b -> b.put(b.limit() - 2, (byte) (b.get(b.limit() - 2) ^ 1))),
              batch.get().damage(b -> b.limit(b.limit() - 1)),
              batch.get().edit(b -> b.putInt(SentBatch.RECORD_COUNT, 3)),
              batch.get().edit(b -> claimRecords(b, 0)),
              batch.get().edit(b -> claimRecords(b, 1)),
              batch.get().edit(b -> claimRecords(b, 3)),
              batch.get().edit(b -> claimRecords(b, Integer.MAX_VALUE)),
              batch
                  .get()
                  .edit(
                      b -> Arrays.fill(b.array(), SentBatch.FIRST_RECORD, b.limit(), (byte) 0x7f)),
              batch.get().edit(b -> b.limit(70).putInt(SentBatch.LENGTH, 58)))
          .forEach(each -> wire.call(produce(topic, 0, each)));
    }
    wire.call(fetch(topic, from(0, 0)));
  }

  @WireCase(value = Api.PRODUCE, from = 12)
  void oddHeaders(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    Stream.of(
            SentBatch.of("empty").damage(b -> b.limit(0)),
            SentBatch.of("one").followedBy(SentBatch.of("two")),
            SentBatch.of("whole").followedBy(SentBatch.of("part").damage(b -> b.limit(30))),
            SentBatch.of("offset").damage(b -> b.putLong(0, 5)),
            SentBatch.of("old").damage(b -> b.put(SentBatch.MAGIC, (byte) 1)),
            SentBatch.of("future").damage(b -> b.put(SentBatch.MAGIC, (byte) 3)),
            SentBatch.of("negative").damage(b -> b.putInt(SentBatch.LENGTH, -1)),
            SentBatch.of("overflow").damage(b -> b.putInt(SentBatch.LENGTH, Integer.MAX_VALUE)),
            SentBatch.of("whole")
                .followedBy(
                    SentBatch.of("overflow")
                        .damage(b -> b.putInt(SentBatch.LENGTH, Integer.MAX_VALUE))),
            SentBatch.of("stub").damage(b -> b.limit(32).putInt(SentBatch.LENGTH, 20)),
            SentBatch.of("control").edit(b -> b.putShort(SentBatch.ATTRIBUTES, (short) 0x20)),
            SentBatch.of("transactional").edit(b -> b.putShort(SentBatch.ATTRIBUTES, (short) 0x10)),
            SentBatch.of("codec").edit(b -> b.putShort(SentBatch.ATTRIBUTES, (short) 7)),
            SentBatch.of("append time").edit(b -> b.putShort(SentBatch.ATTRIBUTES, (short) 8)),
            SentBatch.of("no sequence").edit(b -> b.putLong(SentBatch.PRODUCER_ID, 5)),
            SentBatch.of("rewritten")
                .edit(
                    b -> b.putInt(SentBatch.LEADER_EPOCH, 9).putLong(SentBatch.MAX_TIMESTAMP, -1)))
        .forEach(each -> wire.call(produce(topic, 0, each)));
    wire.call(fetch(topic, from(0, 0)));
  }

  @WireCase(value = Api.PRODUCE, from = 13)
  void sizeLimits(Wire wire) {
    TestTopic plain = wire.createTopic("plain", 1);
    wire.call(produce(plain, 0, SentBatch.ofSize(1_048_588)));
    wire.call(produce(plain, 0, SentBatch.ofSize(1_048_589)));
    SentBatch shrinks = SentBatch.of(GZIP, record(0, "k", "x".repeat(2_000_000)));
    wire.call(produce(plain, 0, shrinks));
    wire.call(produce(wire.createTopic("expands", 1, "compression.type=uncompressed"), 0, shrinks));
    TestTopic capped =
        wire.createTopic(
            "capped", 1, "max.decompressed.message.bytes=100", "segment.bytes=1048576");
    for (CompressionType codec : List.of(GZIP, NONE)) {
      wire.call(produce(capped, 0, SentBatch.of(codec, record(0, "k", "x".repeat(92)))));
      wire.call(produce(capped, 0, SentBatch.of(codec, record(0, "k", "x".repeat(93)))));
    }
    wire.call(produce(capped, 0, SentBatch.ofSize(1_048_577)));
  }

  @WireCase(value = Api.PRODUCE, from = 13)
  void topicCompressionAndInnerOffsets(Wire wire) {
    for (String type : List.of("producer", "uncompressed", "gzip", "snappy", "lz4", "zstd")) {
      TestTopic topic = wire.createTopic(type, 1, "compression.type=" + type);
      for (CompressionType codec : CompressionType.values()) {
        wire.call(produce(topic, 0, SentBatch.at(codec, 5, 9, 7)));
        wire.call(produce(topic, 0, withOffsetsZeroAndFive(codec)));
      }
      wire.call(produce(topic, 0, SentBatch.idempotent(77, 3, 0)));
      wire.call(fetch(topic, from(0, 0)));
    }
  }

  @WireCase(value = Api.PRODUCE, from = 13)
  void timestamps(Wire wire) {
    TestTopic limited =
        wire.createTopic(
            "limited", 1, "message.timestamp.before.max.ms=" + DAY, "cleanup.policy=compact");
    TestTopic stamped = wire.createTopic("stamped", 1, "message.timestamp.type=LogAppendTime");
    SimpleRecord keyless = record(0, null, "v");
    for (TestTopic topic : List.of(limited, stamped)) {
      for (CompressionType codec : List.of(NONE, GZIP)) {
        Stream.of(
                SentBatch.at(codec, 0, 1),
                SentBatch.at(codec, 0, 400 * DAY),
                SentBatch.of(codec, record(-2 * DAY, "k", "v"), keyless),
                SentBatch.of(codec, keyless, keyless, keyless, keyless),
                SentBatch.of(codec, new SimpleRecord(-1, new byte[1], new byte[1])),
                SentBatch.at(codec, 0)
                    .edit(b -> b.putShort(SentBatch.ATTRIBUTES, (short) (8 | codec.id))))
            .forEach(each -> wire.call(produce(topic, 0, each)));
      }
      wire.call(fetch(topic, from(0, 0)));
    }
  }

  @WireCase(value = Api.PRODUCE, from = 13)
  void idempotence(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    IntStream.rangeClosed(42, 47)
        .forEach(sequence -> wire.call(produce(topic, 0, SentBatch.idempotent(9, 1, sequence))));
    Link again = wire.connect();
    for (int sequence : new int[] {47, 43, 42, 49}) {
      again.call(produce(topic, 0, SentBatch.idempotent(9, 1, sequence)));
    }
    again.call(produce(topic, 0, SentBatch.idempotent(9, 0, 48)));
    again.call(produce(topic, 0, SentBatch.idempotent(9, 2, 48)));
    again.call(produce(topic, 0, SentBatch.idempotent(9, 2, 0)));
    wire.call(fetch(topic, from(0, 0)));
  }

  @WireCase(value = Api.PRODUCE, from = 12)
  void withoutAcksOnlyAFailureShows(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    wire.link().sendExpectingNoReply(produce(topic, 0, SentBatch.of("silent")).setAcks((short) 0));
    wire.call(produce(topic, 0, SentBatch.of("next")));
    wire.link()
        .send(
            also(produce(topic, 0, SentBatch.of("kept")), topic, 1, SentBatch.of("lost"))
                .setAcks((short) 0))
        .expectClosed();
    wire.connect().call(fetch(topic, from(0, 0)));
  }

  @WireCase(value = Api.PRODUCE, from = 12, to = 12)
  void internalTopicIsClosedToClients(Wire wire) {
    wire.group("creates-the-topic");
    wire.call(produce(new TestTopic("__consumer_offsets", Uuid.ZERO_UUID), 0, SentBatch.of("v")));
  }

  private static void claimRecords(ByteBuffer batch, int count) {
    batch.putInt(SentBatch.RECORD_COUNT, count).putInt(SentBatch.LAST_OFFSET_DELTA, count - 1);
  }

  private static SentBatch withOffsetsZeroAndFive(CompressionType codec) {
    var builder =
        MemoryRecords.builder(
            ByteBuffer.allocate(256), Compression.of(codec).build(), TimestampType.CREATE_TIME, 0);
    builder.appendWithOffset(0, record(0, "k", "zero"));
    builder.appendWithOffset(5, record(0, "k", "five"));
    return SentBatch.of(builder.build()).edit(batch -> claimRecords(batch, 2));
  }
}
