package dev.embeddedbroker.mutation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Exchanger;
import dev.embeddedbroker.Requests;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * Topics, members of every protocol and an open transaction, so that mutants get past the first
 * checks.
 */
final class World {
  static final String TOPIC = "orders";
  static final String COMPACTED = "prices";
  static final String TRANSACTION = "payer";
  // No mutant knows this name.
  private static final String UNTOUCHED = "untouched-by-mutants";
  private static final List<String> UNTOUCHED_VALUES = List.of("one", "two", "three");

  final Map<String, Uuid> topicIds = new LinkedHashMap<>();
  final Membership classic;
  final Membership consumer;
  final Membership share;
  final Membership streams;
  final long producerId;
  final short producerEpoch;

  record Membership(String group, String member, int epoch) {}

  World(Exchanger broker, int replicas) {
    for (String topic : List.of(TOPIC, COMPACTED)) {
      CreateTopicsResponseData created =
          broker.call(
              Requests.createTopic(
                  topic, 3, replicas, "cleanup.policy", topic.equals(TOPIC) ? "delete" : "compact"),
              7);
      topicIds.put(topic, created.topics().find(topic).topicId());
    }
    succeed(
        broker,
        Requests.createTopic(
            UNTOUCHED,
            1,
            replicas,
            "retention.ms",
            "-1",
            "retention.bytes",
            "-1",
            "cleanup.policy",
            "delete"),
        7);
    for (String value : UNTOUCHED_VALUES) {
      for (String topic : List.of(TOPIC, COMPACTED, UNTOUCHED)) {
        succeed(
            broker,
            Requests.produce(topic, 0, value.getBytes(StandardCharsets.UTF_8)),
            Requests.PRODUCE);
      }
    }

    JoinGroupResponseData joined =
        succeed(broker, Requests.join("classic", "", Requests.subscription(TOPIC)), 3);
    classic = new Membership("classic", joined.memberId(), joined.generationId());
    succeed(
        broker,
        new SyncGroupRequestData()
            .setGroupId("classic")
            .setMemberId(classic.member)
            .setGenerationId(classic.epoch)
            .setAssignments(
                List.of(
                    new SyncGroupRequestData.SyncGroupRequestAssignment()
                        .setMemberId(classic.member)
                        .setAssignment(Requests.assignment(TOPIC, List.of(0, 1, 2))))),
        3);
    succeed(
        broker,
        Requests.commit("classic", TOPIC, 0, 1)
            .setMemberId(classic.member)
            .setGenerationIdOrMemberEpoch(classic.epoch),
        9);

    ConsumerGroupHeartbeatResponseData beat =
        succeed(
            broker,
            new ConsumerGroupHeartbeatRequestData()
                .setGroupId("consumer")
                .setMemberId("consumer-member")
                .setRebalanceTimeoutMs(60_000)
                .setSubscribedTopicNames(List.of(TOPIC))
                .setTopicPartitions(List.of()),
            1);
    consumer = new Membership("consumer", beat.memberId(), beat.memberEpoch());
    share = joinShareGroup(broker);
    streams = joinStreamsGroup(broker);

    InitProducerIdResponseData producer =
        succeed(
            broker,
            new InitProducerIdRequestData()
                .setTransactionalId(TRANSACTION)
                .setTransactionTimeoutMs(600_000),
            5);
    producerId = producer.producerId();
    producerEpoch = producer.producerEpoch();
    MemoryRecords pending =
        MemoryRecords.withTransactionalRecords(
            Compression.NONE, producerId, producerEpoch, 0, new SimpleRecord(1, new byte[1]));
    succeed(broker, Requests.produce(TOPIC, 0, pending).setTransactionalId(TRANSACTION), 12);
  }

  static void assertEarlierRecordsAreWhole(Exchanger broker) {
    List<String> values = new ArrayList<>();
    // One batch for each fetch, which is all that a quota set by a mutant may allow.
    for (int offset = 0; offset < UNTOUCHED_VALUES.size(); offset++) {
      FetchResponseData response =
          broker.call(Requests.fetch(UNTOUCHED, 0, offset, 1), Requests.FETCH);
      for (Record record : ((MemoryRecords) Requests.resultOf(response).records()).records()) {
        values.add(StandardCharsets.UTF_8.decode(record.value()).toString());
      }
    }
    assertThat(values).isEqualTo(UNTOUCHED_VALUES);
  }

  private static Membership joinStreamsGroup(Exchanger broker) {
    var subtopology =
        new StreamsGroupHeartbeatRequestData.Subtopology()
            .setSubtopologyId("0")
            .setSourceTopics(List.of(TOPIC));
    StreamsGroupHeartbeatResponseData joined =
        succeed(
            broker,
            new StreamsGroupHeartbeatRequestData()
                .setGroupId("streams")
                .setMemberId("streams-member")
                .setProcessId("process")
                .setRebalanceTimeoutMs(60_000)
                .setActiveTasks(List.of())
                .setStandbyTasks(List.of())
                .setWarmupTasks(List.of())
                .setTopology(
                    new StreamsGroupHeartbeatRequestData.Topology()
                        .setSubtopologies(List.of(subtopology))),
            0);
    return new Membership("streams", joined.memberId(), joined.memberEpoch());
  }

  private Membership joinShareGroup(Exchanger broker) {
    ShareGroupHeartbeatResponseData shared =
        succeed(
            broker,
            new ShareGroupHeartbeatRequestData()
                .setGroupId("share")
                .setMemberId(new Uuid(7, 7).toString())
                .setSubscribedTopicNames(List.of(TOPIC)),
            1);
    Membership member = new Membership("share", shared.memberId(), shared.memberEpoch());
    var earliest =
        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType((byte) 32)
            .setResourceName("share");
    earliest
        .configs()
        .add(
            new IncrementalAlterConfigsRequestData.AlterableConfig()
                .setName("share.auto.offset.reset")
                .setValue("earliest"));
    IncrementalAlterConfigsRequestData alter = new IncrementalAlterConfigsRequestData();
    alter.resources().add(earliest);
    succeed(broker, alter, 1);
    var shareTopic = new ShareFetchRequestData.FetchTopic().setTopicId(topicIds.get(TOPIC));
    shareTopic.partitions().add(new ShareFetchRequestData.FetchPartition());
    ShareFetchRequestData shareFetch =
        new ShareFetchRequestData()
            .setGroupId("share")
            .setMemberId(member.member)
            .setMaxRecords(10)
            .setBatchSize(10);
    shareFetch.topics().add(shareTopic);
    succeed(broker, shareFetch, 1);
    return member;
  }

  private static <R extends ApiMessage> R succeed(
      Exchanger broker, ApiMessage request, int version) {
    R response = broker.call(request, version);
    assertThat(ErrorScanner.errorsIn(response)).as("%s", response).isEmpty();
    return response;
  }
}
