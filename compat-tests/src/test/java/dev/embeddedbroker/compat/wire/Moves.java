package dev.embeddedbroker.compat.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static net.jqwik.api.Arbitraries.of;
import static net.jqwik.api.Combinators.combine;

import dev.embeddedbroker.Api;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Tuple;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The moves of random scripts. They draw on few names and numbers, so that they often meet. */
final class Moves {
  private static final Arbitrary<String> TOPIC = of("a", "a", "a", "a", "a", "b");
  private static final Arbitrary<Place> PLACE =
      combine(TOPIC, of(0, 0, 0, 0, 0, 0, 1, 1, 2)).as(Place::new);
  private static final Arbitrary<Integer> OFFSET = of(0, 0, 1, 2, 3, 5, 8, 13, -1);
  private static final Arbitrary<Integer> MEMBER = of(0, 1);

  private Moves() {}

  static Arbitrary<Move> any() {
    return Arbitraries.frequencyOf(
        Tuple.of(8, produce()),
        Tuple.of(5, fetch()),
        Tuple.of(3, listOffsets()),
        Tuple.of(6, membership()),
        Tuple.of(5, offsets()),
        Tuple.of(2, groupAdmin()),
        Tuple.of(2, topicAdmin()));
  }

  private static Arbitrary<Move> produce() {
    // An epoch of -1 is a producer that is not idempotent.
    return combine(
            version(Api.PRODUCE),
            PLACE,
            between(0, 9).list().ofMinSize(1).ofMaxSize(3),
            of(CompressionType.values()),
            of(-1, -1, 0, 0, 1),
            between(0, 4))
        .as(
            (version, place, times, codec, epoch, sequence) ->
                new Move(
                    "produce v%d to %s: times %s, %s%s"
                        .formatted(
                            version,
                            place,
                            times,
                            codec,
                            epoch < 0 ? "" : ", epoch " + epoch + ", sequence " + sequence),
                    on -> {
                      SimpleRecord[] records =
                          times.stream()
                              .map(
                                  time ->
                                      new SimpleRecord(
                                          Wire.BASE_TIME + time,
                                          new byte[] {'k'},
                                          ("at " + time).getBytes(UTF_8)))
                              .toArray(SimpleRecord[]::new);
                      Compression compression = Compression.of(codec).build();
                      on.wire.call(
                          Requests.produce(
                              on.topic(place.topic),
                              place.partition,
                              epoch < 0
                                  ? MemoryRecords.withRecords(compression, records)
                                  : MemoryRecords.withIdempotentRecords(
                                      compression,
                                      1L << 40,
                                      epoch.shortValue(),
                                      sequence,
                                      records)),
                          version);
                    }));
  }

  private static Arbitrary<Move> fetch() {
    return combine(
            version(Api.FETCH),
            PLACE,
            OFFSET,
            of(1 << 20, 1, 0),
            between(0, 1),
            of(-1, -1, 0, 0, 0, 1))
        .as(
            (version, place, offset, limit, isolation, epoch) ->
                new Move(
                    "fetch v%d from %s at %d: %d bytes, isolation %d, leader epoch %d"
                        .formatted(version, place, offset, limit, isolation, epoch),
                    on -> {
                      FetchRequestData request =
                          Requests.fetch(on.topic(place.topic), place.partition, offset);
                      request
                          .topics()
                          .get(0)
                          .partitions()
                          .get(0)
                          .setPartitionMaxBytes(limit)
                          .setCurrentLeaderEpoch(epoch);
                      on.wire.call(request.setIsolationLevel(isolation.byteValue()), version);
                    }));
  }

  private static Arbitrary<Move> listOffsets() {
    return combine(version(Api.LIST_OFFSETS), PLACE, between(-6, 10))
        .as(
            (version, place, time) ->
                new Move(
                    "list offsets v%d of %s at time %d".formatted(version, place, time),
                    on ->
                        on.listOffsets(
                            place.topic,
                            place.partition,
                            time < 0 ? time : Wire.BASE_TIME + time,
                            version)));
  }

  private static Arbitrary<Move> membership() {
    return Arbitraries.frequencyOf(
        Tuple.of(
            4,
            combine(MEMBER, TOPIC)
                .as(
                    (member, topic) ->
                        new Move(
                            "member " + member + " joins for " + topic,
                            on -> on.join(member, topic)))),
        Tuple.of(
            3,
            combine(version(Api.SYNC_GROUP), MEMBER)
                .as(
                    (version, member) ->
                        new Move(
                            "member " + member + " syncs v" + version,
                            on -> on.sync(member, version)))),
        Tuple.of(
            2,
            combine(version(Api.HEARTBEAT), MEMBER)
                .as(
                    (version, member) ->
                        new Move(
                            "member " + member + " heartbeats v" + version,
                            on -> on.wire.call(on.member(member).heartbeatRequest(), version)))),
        Tuple.of(
            1,
            combine(version(Api.LEAVE_GROUP), MEMBER)
                .as(
                    (version, member) ->
                        new Move(
                            "member " + member + " leaves v" + version,
                            on -> on.leave(member, version)))));
  }

  private static Arbitrary<Move> offsets() {
    return Arbitraries.oneOf(
        combine(version(Api.OFFSET_COMMIT), MEMBER, PLACE, OFFSET)
            .as(
                (version, member, place, offset) ->
                    new Move(
                        "member %d commits v%d %s at %d".formatted(member, version, place, offset),
                        on ->
                            on.wire.call(
                                on.member(member)
                                    .commitRequest(on.topic(place.topic), place.partition, offset),
                                version))),
        combine(version(Api.OFFSET_COMMIT), PLACE, OFFSET)
            .as(
                (version, place, offset) ->
                    new Move(
                        "outsider commits v%d %s at %d".formatted(version, place, offset),
                        on ->
                            on.wire.call(
                                ClassicPeer.commitRequest(
                                    on.group, on.topic(place.topic), place.partition, offset),
                                version))),
        combine(version(Api.OFFSET_FETCH), TOPIC)
            .as(
                (version, topic) ->
                    new Move(
                        "fetch offsets v%d of %s".formatted(version, topic),
                        on ->
                            on.wire.call(
                                ClassicPeer.offsetFetchRequest(on.group, on.topic(topic)),
                                version))),
        TOPIC.map(
            topic ->
                new Move(
                    "delete offsets of " + topic,
                    on ->
                        on.wire.call(ClassicPeer.offsetDeleteRequest(on.group, on.topic(topic))))));
  }

  private static Arbitrary<Move> groupAdmin() {
    return Arbitraries.oneOf(
        version(Api.DESCRIBE_GROUPS)
            .map(
                version ->
                    new Move(
                        "describe group v" + version,
                        on -> on.wire.call(ClassicPeer.describeRequest(on.group), version))),
        version(Api.DELETE_GROUPS)
            .map(
                version ->
                    new Move(
                        "delete group v" + version,
                        on -> on.wire.call(GroupAdminWireTest.delete(on.group), version))),
        Arbitraries.just(
            new Move(
                "list groups",
                on -> GroupAdminWireTest.list(on.wire, new ListGroupsRequestData()))));
  }

  private static Arbitrary<Move> topicAdmin() {
    return Arbitraries.frequencyOf(
        Tuple.of(
            3,
            combine(version(Api.CREATE_TOPICS), TOPIC, of(1, 2, 0))
                .as(
                    (version, topic, partitions) ->
                        new Move(
                            "create v%d %s with %d partitions"
                                .formatted(version, topic, partitions),
                            on -> on.createTopic(topic, partitions, version)))),
        Tuple.of(
            1,
            combine(version(Api.DELETE_TOPICS), TOPIC)
                .as(
                    (version, topic) ->
                        new Move(
                            "delete v" + version + " " + topic,
                            on -> on.deleteTopic(topic, version)))),
        Tuple.of(
            2,
            combine(version(Api.CREATE_PARTITIONS), TOPIC, between(1, 3))
                .as(
                    (version, topic, count) ->
                        new Move(
                            "grow v%d %s to %d partitions".formatted(version, topic, count),
                            on -> on.growTopic(topic, count, version)))),
        Tuple.of(
            4,
            combine(version(Api.DELETE_RECORDS), PLACE, OFFSET)
                .as(
                    (version, place, offset) ->
                        new Move(
                            "delete records v%d of %s before %d".formatted(version, place, offset),
                            on ->
                                on.wire.call(
                                    Requests.deleteRecords(
                                        on.topic(place.topic), place.partition, offset),
                                    version)))),
        Tuple.of(
            1,
            combine(version(Api.METADATA).filter(version -> version >= 4), TOPIC)
                .as(
                    (version, topic) ->
                        new Move(
                            "metadata v" + version + " of " + topic,
                            on ->
                                on.wire.call(
                                    MetadataWireTest.byName(on.topic(topic).name()), version)))));
  }

  private static Arbitrary<Integer> version(Api api) {
    int highest = Advertised.EMBEDDED.find(api.key()).maxVersion();
    return between(ApiMessageType.fromApiKey(api.key()).lowestSupportedVersion(), highest);
  }

  private static Arbitrary<Integer> between(int from, int to) {
    return Arbitraries.integers()
        .between(from, to)
        .withDistribution(net.jqwik.api.RandomDistribution.uniform());
  }

  private record Place(String topic, int partition) {
    @Override
    public String toString() {
      return topic + "-" + partition;
    }
  }
}
