package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ShareScript.ACCEPT;
import static dev.embeddedbroker.compat.wire.ShareScript.GAP;
import static dev.embeddedbroker.compat.wire.ShareScript.REJECT;
import static dev.embeddedbroker.compat.wire.ShareScript.RELEASE;
import static dev.embeddedbroker.compat.wire.ShareScript.RENEW;
import static dev.embeddedbroker.compat.wire.ShareScript.acks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;

/** Share sessions, and how records are acquired and acknowledged in them (KIP-932). */
class ShareFetchWireTest {
  @WireCase(Api.SHARE_FETCH)
  void wholeBatchesAreAcquired(Wire wire) {
    var s = ShareScript.over(wire, 3, 3, 3, 3, 3, 3, 3);
    var a = s.session("a");
    a.fetch(4);
    var b = s.session("b");
    b.link.call(b.request(9).setBatchSize(4));
    a.link.call(a.request(500, acks(0, 5, ACCEPT)).setMaxBytes(1));
    b.acknowledge(
        acks(6, 11, ACCEPT, RELEASE, RELEASE, REJECT, GAP, RELEASE), acks(12, 14, RELEASE));
    a.fetch(500);
    a.fetchNothing(acks(6, 6, ACCEPT));
    a.fetchNothing();
    s.compareOffsets();
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2)
  void recordLimitHoldsInsideABatch(Wire wire) {
    var a = ShareScript.over(wire, 5, 5).session("a");
    for (int limit : new int[] {2, 2, 3}) {
      a.link.call(a.request(limit).setShareAcquireMode((byte) 1));
    }
    a.acknowledge(acks(1, 6, RELEASE));
    a.link.call(a.request(5).setShareAcquireMode((byte) 1));
    a.fetch(1);
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2)
  void troublesomeRecordsComeInSmallerPartsUntilTheLimit(Wire wire) {
    var s = ShareScript.over(wire, 4, 1);
    var a = s.session("a");
    // One lot of four records and one of one, which are each delivered five times.
    for (int deliveries = 0; deliveries < 25; ) {
      ShareFetchResponseData response = a.link.call(a.request(500).setBatchSize(4));
      var ranges = response.responses().find(s.topic.id()).partitions().get(0).acquiredRecords();
      assertThat(ranges).isNotEmpty();
      deliveries +=
          ranges.stream()
              .mapToInt(range -> (int) (range.lastOffset() - range.firstOffset() + 1))
              .sum();
      a.acknowledge(
          ranges.stream()
              .map(range -> acks(range.firstOffset(), range.lastOffset(), RELEASE))
              .toArray(ShareScript.Acks[]::new));
    }
    a.fetchNothing();
    s.compareOffsets();
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2)
  void recordsInFlightAreLimited(Wire wire) {
    var s = ShareScript.over(wire, 60, 60, 60);
    s.configure("share.partition.max.record.locks", "100");
    var a = s.session("a");
    a.fetch(500);
    a.fetchNothing();
    a.acknowledge(acks(1, 117, ACCEPT), acks(118, 119, RELEASE));
    a.fetch(500);
    a.acknowledge(acks(0, 0, ACCEPT));
    a.fetch(500);
  }

  @WireCase(value = Api.SHARE_FETCH, on = Brokers.KafkaDefaults.class)
  void fetchWaitsForAnAppendAndLocksEndWithTheSession(Wire wire) {
    var s = ShareScript.over(wire, 1);
    var a = s.session("a");
    a.fetch(500);
    // Kafka answers empty if an append lands in its first read at an offset, so that comes first.
    a.fetchNothing();
    Link.Pending parked = a.link.send(a.request(500));
    s.store(0, 2);
    parked.get();
    var b = s.session("b");
    b.fetchNothing();
    a.acknowledge(acks(1, 2, RELEASE));
    b.fetchSoon();
    a.link.close();
    b.fetchSoon();
    b.link.call(b.request(0, acks(0, 0, ACCEPT)).setShareSessionEpoch(-1));
    var c = s.session("c");
    c.fetchSoon();
  }

  @WireCase(Api.SHARE_FETCH)
  void sessionsAndTheirErrors(Wire wire) {
    var s = ShareScript.over(wire, 1);
    var a = s.session("a");
    for (int epoch : new int[] {1, -1, -2}) {
      a.link.call(a.request(1).setShareSessionEpoch(epoch));
    }
    a.link.call(a.request(1, acks(0, 0, ACCEPT)).setShareSessionEpoch(0));
    a.link.call(a.request(1).setGroupId(null));
    a.link.call(a.request(1).setMemberId(null));
    a.epoch = 0;
    a.fetch(1);
    a.link.call(a.request(1).setShareSessionEpoch(7));
    a.epoch = 1;
    a.fetch(0);
    a.partition = 3;
    a.fetchNothing();
    a.topicId = LogRequests.missingTopic(wire).id();
    a.fetchNothing(acks(0, 0, ACCEPT));
    a.link.call(
        a.request(1)
            .setMaxWaitMs(0)
            .setForgottenTopicsData(
                List.of(
                    new ShareFetchRequestData.ForgottenTopic()
                        .setTopicId(s.topic.id())
                        .setPartitions(List.of(0, 3)))));
  }

  @WireCase(Api.SHARE_FETCH)
  void partitionThatTheGroupDoesNotKnow(Wire wire) {
    var s = ShareScript.over(wire, 1);
    var a = s.session("a");
    // Kafka learns of the error late, and keeps it until the wait is over.
    wire.eventually(
        a.request(1).setGroupId(wire.group("other")).setMaxWaitMs(200),
        (ShareFetchResponseData response) -> !response.responses().isEmpty());
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2)
  void deletedRecordsAreSkipped(Wire wire) {
    var s = ShareScript.over(wire, 3, 3, 3);
    var a = s.session("a");
    wire.call(Requests.deleteRecords(s.topic, 0, 1));
    a.fetch(2);
    a.fetch(2);
    wire.call(Requests.deleteRecords(s.topic, 0, 6));
    a.fetch(3);
    a.fetch(3);
    a.acknowledge(acks(0, 2, ACCEPT));
    a.acknowledge(acks(6, 8, ACCEPT));

    s.compareOffsets();
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2, alone = true)
  void abortedRecordsAreNotAcquired(Wire wire) {
    var s = ShareScript.over(wire, 1);
    s.configure("share.isolation.level", "read_committed");
    var producer = ScriptedProducer.start(wire, "t");
    var a = s.session("a");
    wire.call(producer.add(s.topic.name(), 0), 3);
    wire.call(producer.record(s.topic, 0), 11);
    s.store(0, 1);
    a.fetch(500);
    a.fetchNothing();
    wire.call(producer.abort(), 4);
    producer.compareState();
    a.fetch(500);
    a.acknowledge(acks(0, 0, ACCEPT), acks(2, 3, ACCEPT, GAP));
    s.compareOffsets();
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2)
  void seededMixOfFetchesAndAcknowledgements(Wire wire) {
    Random random = new Random(Long.getLong("compat.seed", 1));
    var s = ShareScript.over(wire, random.ints(25, 1, 13).toArray());
    var a = s.session("a");
    a.link.call(a.request(1).setShareAcquireMode((byte) 1));
    List<Long> held = new ArrayList<>(List.of(0L));
    for (int step = 0; step < 60; step++) {
      ShareFetchResponseData response =
          a.link.call(
              a.request(1 + random.nextInt(12))
                  .setBatchSize(1 + random.nextInt(8))
                  .setShareAcquireMode((byte) random.nextInt(2))
                  .setMaxWaitMs(0));
      response
          .responses()
          .forEach(
              topic ->
                  topic
                      .partitions()
                      .get(0)
                      .acquiredRecords()
                      .forEach(
                          range ->
                              LongStream.rangeClosed(range.firstOffset(), range.lastOffset())
                                  .forEach(held::add)));
      Collections.sort(held);
      List<Long> chosen = held.stream().filter(offset -> random.nextInt(4) > 0).toList();
      held.removeAll(chosen);
      a.acknowledge(
          chosen.stream()
              .map(offset -> acks(offset, offset, random.nextInt(5) == 0 ? ACCEPT : RELEASE))
              .toArray(ShareScript.Acks[]::new));
      s.compareOffsets();
    }
  }

  @WireCase(Api.SHARE_ACKNOWLEDGE)
  void badAcknowledgementsChangeNothing(Wire wire) {
    var s = ShareScript.over(wire, 3, 3, 3);
    var a = s.session("a");
    var b = s.session("b");
    a.fetch(3);
    b.fetch(3);
    a.acknowledge();
    a.acknowledge(acks(2, 1, ACCEPT));
    a.acknowledge(acks(1, 2, ACCEPT), acks(0, 0, ACCEPT));
    a.acknowledge(acks(0, 2));
    a.acknowledge(acks(0, 2, ACCEPT, ACCEPT));
    a.acknowledge(acks(0, 2, 5));
    a.acknowledge(acks(0, 2, RENEW));
    a.acknowledge(acks(0, 5, ACCEPT));
    a.acknowledge(acks(0, Long.MAX_VALUE, ACCEPT));
    a.acknowledge(acks(7, 8, ACCEPT));
    a.acknowledge(acks(0, 1, ACCEPT), acks(1, 2, ACCEPT));
    a.acknowledge(acks(1, 1, ACCEPT));
    a.acknowledge(acks(1, 1, ACCEPT));
    b.acknowledge(acks(0, 0, ACCEPT));
    b.acknowledge(acks(3, 5, ACCEPT));
    b.acknowledge(acks(3, 5, ACCEPT));
    a.acknowledge(acks(0, 0, ACCEPT), acks(2, 2, ACCEPT));
    a.acknowledge(acks(0, 2, ACCEPT));
    a.acknowledge(acks(6, 6, ACCEPT));
    s.compareOffsets();
    a.partition = 1;
    a.acknowledge(acks(0, 0, ACCEPT));
    a.topicId = LogRequests.missingTopic(wire).id();
    a.acknowledge(acks(0, 0, ACCEPT));
    for (int epoch : new int[] {0, 99, -1, -1}) {
      b.link.call(b.acknowledgement().setShareSessionEpoch(epoch));
    }
    b.link.call(b.acknowledgement().setGroupId(null));
    b.link.call(b.acknowledgement().setMemberId(""));
  }

  @WireCase(value = Api.SHARE_ACKNOWLEDGE, from = 2)
  void locksAreRenewedIfTheGroupAllows(Wire wire) {
    var s = ShareScript.over(wire, 3);
    s.configure("share.record.lock.duration.ms", "45000");
    var a = s.session("a");
    a.fetch(3);
    a.link.call(a.acknowledgement(acks(0, 2, RENEW, ACCEPT, RENEW)).setIsRenewAck(true));
    a.link.call(
        a.request(0, acks(0, 0, RENEW))
            .setIsRenewAck(true)
            .setMaxBytes(0)
            .setMinBytes(0)
            .setMaxWaitMs(0));
    s.configure("share.renew.acknowledge.enable", "false");
    a.link.call(a.acknowledgement(acks(0, 0, RENEW)).setIsRenewAck(true));
    a.link.call(a.request(1).setIsRenewAck(true));
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2, on = Brokers.ThreeNodes.class, alone = true)
  void newLeaderKnowsOfReleasesButNotOfLocks(Wire wire) {
    var s = new ShareScript(wire, wire.createTopic("jobs", List.of(List.of(0))));
    s.store(0, 3);
    wire.connect(wire.awaitGroupCoordinator(s.group))
        .settle(
            s.alter(s.topic.name(), 0, 0),
            (AlterShareGroupOffsetsResponseData response) ->
                response.errorCode() == 0
                    && response.responses().find(s.topic.name()).partitions().get(0).errorCode()
                        == 0);
    var before = s.session("a");
    before.fetch(3);
    before.acknowledge(acks(0, 1, ACCEPT, RELEASE));
    wire.call(
        new AlterPartitionReassignmentsRequestData()
            .setTimeoutMs(30_000)
            .setTopics(
                List.of(
                    new AlterPartitionReassignmentsRequestData.ReassignableTopic()
                        .setName(s.topic.name())
                        .setPartitions(
                            List.of(
                                new AlterPartitionReassignmentsRequestData.ReassignablePartition()
                                    .setReplicas(List.of(1)))))));
    Link next = wire.connect(1);
    Predicate<ListOffsetsResponseData> leads =
        response -> response.topics().get(0).partitions().get(0).errorCode() == 0;
    next.settle(Requests.listOffsets(s.topic, 0, -1), leads);
    wire.settle(Requests.listOffsets(s.topic, 0, -1), leads.negate());
    var after = s.new Session("a", next);
    after.fetchSoon();
    after.acknowledge(acks(1, 2, ACCEPT));
  }

  @WireCase(value = Api.SHARE_FETCH, from = 2, on = Brokers.ThreeNodes.class)
  void otherNodesNameTheLeader(Wire wire) {
    var s = new ShareScript(wire, wire.createTopic("jobs", List.of(List.of(1, 0))));
    for (int node : new int[] {0, 2}) {
      var a = s.new Session("a", wire.connect(node));
      a.fetchNothing();
      a.acknowledge(acks(0, 0, ACCEPT));
    }
    Link stranger = wire.connect((wire.awaitGroupCoordinator(s.group) + 1) % 3);
    stranger.call(s.join("a"));
    stranger.call(new ShareGroupDescribeRequestData().setGroupIds(List.of(s.group)));
    stranger.call(s.offsets(null));
    stranger.call(s.alter(s.topic.name(), 0, 0));
    stranger.call(s.delete(s.topic.name()));
  }
}
