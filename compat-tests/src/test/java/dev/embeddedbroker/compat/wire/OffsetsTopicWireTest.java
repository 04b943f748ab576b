package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.commitRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.stable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.coordinator.group.generated.CoordinatorRecordType;

/** What classic groups write to {@code __consumer_offsets}. */
class OffsetsTopicWireTest {
  private static final String NAME = "__consumer_offsets";
  private static final int PARTITIONS = 50;

  @WireCase(Api.OFFSET_COMMIT)
  void commitsAndTheirTombstones(Wire wire) {
    String group = wire.group("g");
    TestTopic topic = wire.createTopic("t", 1);
    compareWrites(
        wire,
        group,
        () -> {
          wire.call(commitRequest(group, topic, 0, 5));
          wire.call(
              commitRequest(group, topic, 0, 6).setRetentionTimeMs(Duration.ofHours(5).toMillis()));
          wire.call(ClassicPeer.offsetDeleteRequest(group, topic));
          wire.call(ClassicPeer.offsetDeleteRequest(group, topic));
          wire.call(commitRequest(group, topic, 0, 7));
          wire.call(GroupAdminWireTest.delete(group));
        });
  }

  @WireCase(value = Api.OFFSET_COMMIT, from = 9)
  void commitLargerThanABatchFails(Wire wire) {
    var request = commitRequest(wire.group("g"), wire.createTopic("t", 300), 0, 5);
    var partitions = new ArrayList<OffsetCommitRequestData.OffsetCommitRequestPartition>();
    for (int index = 0; index < 300; index++) {
      partitions.add(
          new OffsetCommitRequestData.OffsetCommitRequestPartition()
              .setPartitionIndex(index)
              .setCommittedMetadata("x".repeat(4000)));
    }
    request.topics().get(0).setPartitions(partitions);
    wire.call(request);
  }

  @WireCase(value = Api.SYNC_GROUP, from = 5)
  void generationLargerThanABatchFails(Wire wire) {
    ClassicPeer a = new ClassicPeer(wire, wire.group("g"), "a");
    a.join();
    var sync = a.syncRequest(a);
    sync.assignments().get(0).setAssignment(new byte[1_100_000]);
    wire.call(sync);
    wire.call(a.heartbeatRequest());
  }

  @WireCase(value = Api.OFFSET_FETCH, from = 10)
  void unknownTopicIdsComeLast(Wire wire) {
    TestTopic known = wire.createTopic("t", 1);
    var request = ClassicPeer.offsetFetchRequest(wire.group("g"), known, known);
    request.groups().get(0).topics().get(0).setTopicId(new Uuid(7, 7));
    OffsetFetchResponseData response = wire.quietly(request, 10);
    wire.compare(
        "errors in order",
        response.groups().get(0).topics().stream()
            .map(topic -> topic.partitions().get(0).errorCode())
            .toList()
            .toString());
    wire.call(request);
  }

  @WireCase(Api.JOIN_GROUP)
  void generationsAndTheirTombstone(Wire wire) {
    String group = wire.group("g");
    compareWrites(
        wire,
        group,
        () -> {
          ClassicPeer a = stable(new ClassicPeer(wire, group, "a").instance("i")).get(0);
          if (wire.version() >= 5) {
            a = new ClassicPeer(wire, group, "a").instance("i").timeouts(60_000, 70_000);
            a.join();
          }
          wire.call(a.leaveRequest());
          wire.call(GroupAdminWireTest.delete(group));
        });
  }

  static void compareWrites(Wire wire, String group, Runnable actions) {
    MetadataResponseData metadata = wire.quietly(MetadataWireTest.byName(NAME));
    TestTopic log = new TestTopic(NAME, metadata.topics().find(NAME).topicId());
    int partition = org.apache.kafka.common.utils.Utils.abs(group.hashCode()) % PARTITIONS;
    long offset = end(wire, log, partition);
    actions.run();
    List<Object> written = new ArrayList<>();
    for (long end = end(wire, log, partition); offset < end; ) {
      FetchResponseData fetched = wire.quietly(Requests.fetch(log, partition, offset));
      for (RecordBatch batch :
          ((MemoryRecords) fetched.responses().get(0).partitions().get(0).records()).batches()) {
        offset = batch.nextOffset();
        for (var record : batch) {
          if (!batch.isControlBatch() && UTF_8.decode(record.key()).toString().contains(group)) {
            written.add(decode(record.key(), record.value()));
          }
        }
      }
    }
    assertThat(written).isNotEmpty();
    wire.compare(NAME, written);
  }

  private static Object decode(ByteBuffer keyBytes, ByteBuffer valueBytes) {
    CoordinatorRecordType type = CoordinatorRecordType.fromId(keyBytes.getShort());
    ApiMessage key = type.newRecordKey();
    key.read(new ByteBufferAccessor(keyBytes), (short) 0);
    if (valueBytes == null) {
      return Map.of("tombstone of " + type, key);
    }
    short version = valueBytes.getShort();
    ApiMessage value = type.newRecordValue();
    value.read(new ByteBufferAccessor(valueBytes), version);
    return new TreeMap<>(
        Map.of("type", type, "key", key, "version", version, "value", Trees.of(value, version)));
  }

  private static long end(Wire wire, TestTopic log, int partition) {
    ListOffsetsResponseData response = wire.quietly(Requests.listOffsets(log, partition, -1));
    return response.topics().get(0).partitions().get(0).offset();
  }
}
