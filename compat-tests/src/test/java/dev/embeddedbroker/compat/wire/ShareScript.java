package dev.embeddedbroker.compat.wire;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;

/** One share group on one topic, and the requests of its members. */
final class ShareScript {
  static final int GAP = 0;
  static final int ACCEPT = 1;
  static final int RELEASE = 2;
  static final int REJECT = 3;
  static final int RENEW = 4;

  final TestTopic topic;
  final String group;
  private final Wire wire;
  private int changes;

  ShareScript(Wire wire, int partitions) {
    this(wire, wire.createTopic("jobs", partitions));
  }

  ShareScript(Wire wire, TestTopic topic) {
    this.wire = wire;
    this.topic = topic;
    this.group = wire.group("g");
  }

  /** A group that starts at offset 0 of one partition, which holds batches of these sizes. */
  static ShareScript over(Wire wire, int... batches) {
    var script = new ShareScript(wire, 1);
    script.store(0, batches);
    script.startAt(0, 0);
    return script;
  }

  void store(int partition, int... batches) {
    for (int size : batches) {
      LogRequests.store(
          wire.link(),
          topic,
          partition,
          SentBatch.of(Collections.nCopies(size, "v").toArray(String[]::new)));
    }
  }

  void startAt(int partition, long offset) {
    wire.settle(
        alter(topic.name(), partition, offset),
        (AlterShareGroupOffsetsResponseData response) ->
            response.errorCode() == 0
                && response.responses().find(topic.name()).partitions().get(0).errorCode() == 0);
  }

  /** Sets a group config, and waits until it is in force. */
  void configure(String name, String value) {
    set(name, value);
    // Kafka describes a change just before it applies it, but finishes with one before the next.
    set("share.session.timeout.ms", Integer.toString(50_000 + changes++));
  }

  private void set(String name, String value) {
    var resource =
        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType((byte) 32)
            .setResourceName(group);
    resource
        .configs()
        .add(
            new IncrementalAlterConfigsRequestData.AlterableConfig().setName(name).setValue(value));
    var request = new IncrementalAlterConfigsRequestData();
    request.resources().add(resource);
    wire.call(request);
    wire.settle(
        new DescribeConfigsRequestData()
            .setResources(
                List.of(
                    new DescribeConfigsRequestData.DescribeConfigsResource()
                        .setResourceType((byte) 32)
                        .setResourceName(group)
                        .setConfigurationKeys(List.of(name)))),
        (DescribeConfigsResponseData response) ->
            value.equals(response.results().get(0).configs().get(0).value()));
  }

  ShareGroupHeartbeatRequestData beat(String member, int epoch) {
    return new ShareGroupHeartbeatRequestData()
        .setGroupId(group)
        .setMemberId(member)
        .setMemberEpoch(epoch);
  }

  ShareGroupHeartbeatRequestData join(String member) {
    return beat(member, 0).setSubscribedTopicNames(List.of(topic.name()));
  }

  /** Sends heartbeats until one brings an assignment, and compares that one. */
  void awaitAssignment(String member, int epoch) {
    wire.eventually(
        beat(member, epoch),
        (ShareGroupHeartbeatResponseData response) -> response.assignment() != null);
  }

  /** The first member, which ends at epoch 3. */
  void joinFirst(String member) {
    wire.quietly(join(member));
    awaitAssignment(member, 2);
  }

  void describe() {
    wire.call(new ShareGroupDescribeRequestData().setGroupIds(List.of(group)));
  }

  DescribeShareGroupOffsetsRequestData offsets(String topicName, Integer... partitions) {
    return new DescribeShareGroupOffsetsRequestData()
        .setGroups(
            List.of(
                new DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestGroup()
                    .setGroupId(group)
                    .setTopics(
                        topicName == null
                            ? null
                            : List.of(
                                new DescribeShareGroupOffsetsRequestData
                                        .DescribeShareGroupOffsetsRequestTopic()
                                    .setTopicName(topicName)
                                    .setPartitions(List.of(partitions))))));
  }

  void compareOffsets() {
    wire.call(offsets(topic.name(), 0));
  }

  AlterShareGroupOffsetsRequestData alter(String topicName, int partition, long offset) {
    var request = new AlterShareGroupOffsetsRequestData().setGroupId(group);
    request
        .topics()
        .add(
            new AlterShareGroupOffsetsRequestData.AlterShareGroupOffsetsRequestTopic()
                .setTopicName(topicName)
                .setPartitions(
                    List.of(
                        new AlterShareGroupOffsetsRequestData
                                .AlterShareGroupOffsetsRequestPartition()
                            .setPartitionIndex(partition)
                            .setStartOffset(offset))));
    return request;
  }

  DeleteShareGroupOffsetsRequestData delete(String topicName) {
    return new DeleteShareGroupOffsetsRequestData()
        .setGroupId(group)
        .setTopics(
            List.of(
                new DeleteShareGroupOffsetsRequestData.DeleteShareGroupOffsetsRequestTopic()
                    .setTopicName(topicName)));
  }

  Session session(String member) {
    return new Session(member, wire.connect());
  }

  static Acks acks(long first, long last, int... types) {
    return new Acks(first, last, IntStream.of(types).mapToObj(type -> (byte) type).toList());
  }

  record Acks(long first, long last, List<Byte> types) {}

  /** A member's share session. It counts the epochs, and is about partition 0 unless told. */
  final class Session {
    final Link link;
    Uuid topicId = topic.id();
    int partition;
    int epoch;
    private final String member;

    Session(String member, Link link) {
      this.member = member;
      this.link = link;
    }

    /** It waits long, so it is for records that are there or are coming. */
    ShareFetchRequestData request(int maxRecords, Acks... acks) {
      var entry = new ShareFetchRequestData.FetchTopic().setTopicId(topicId);
      entry
          .partitions()
          .add(
              new ShareFetchRequestData.FetchPartition()
                  .setPartitionIndex(partition)
                  .setAcknowledgementBatches(
                      Stream.of(acks)
                          .map(
                              each ->
                                  new ShareFetchRequestData.AcknowledgementBatch()
                                      .setFirstOffset(each.first)
                                      .setLastOffset(each.last)
                                      .setAcknowledgeTypes(each.types))
                          .toList()));
      var request =
          new ShareFetchRequestData()
              .setGroupId(group)
              .setMemberId(member)
              .setShareSessionEpoch(epoch++)
              .setMaxWaitMs(30_000)
              .setMinBytes(1)
              .setMaxBytes(1 << 20)
              .setMaxRecords(maxRecords)
              .setBatchSize(maxRecords);
      request.topics().add(entry);
      return request;
    }

    void fetch(int maxRecords, Acks... acks) {
      link.call(request(maxRecords, acks));
    }

    /** For records that are being released. Kafka does not always wake a fetch for those. */
    void fetchSoon() {
      var response = new AtomicReference<ShareFetchResponseData>();
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofSeconds(20))
          .until(
              () -> {
                response.set(link.quietly(request(500).setMaxWaitMs(20)));
                return response.get().responses().stream()
                    .anyMatch(each -> !each.partitions().get(0).acquiredRecords().isEmpty());
              });
      wire.compare("SHARE_FETCH", response.get());
    }

    void fetchNothing(Acks... acks) {
      link.call(request(500, acks).setMaxWaitMs(30));
    }

    ShareAcknowledgeRequestData acknowledgement(Acks... acks) {
      var entry = new ShareAcknowledgeRequestData.AcknowledgeTopic().setTopicId(topicId);
      entry
          .partitions()
          .add(
              new ShareAcknowledgeRequestData.AcknowledgePartition()
                  .setPartitionIndex(partition)
                  .setAcknowledgementBatches(
                      Stream.of(acks)
                          .map(
                              each ->
                                  new ShareAcknowledgeRequestData.AcknowledgementBatch()
                                      .setFirstOffset(each.first)
                                      .setLastOffset(each.last)
                                      .setAcknowledgeTypes(each.types))
                          .toList()));
      var request =
          new ShareAcknowledgeRequestData()
              .setGroupId(group)
              .setMemberId(member)
              .setShareSessionEpoch(epoch++);
      request.topics().add(entry);
      return request;
    }

    void acknowledge(Acks... acks) {
      link.call(acknowledgement(acks));
    }
  }
}
