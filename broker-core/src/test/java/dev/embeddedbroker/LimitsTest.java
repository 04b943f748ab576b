package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Order(1)
class LimitsTest {
  private static final String KILOBYTE = "x".repeat(1000);

  @Test
  void fullBrokerFailsTheProducerAtOnceAndKeepsWhatItAcknowledged() throws Exception {
    try (Broker broker =
            Broker.builder().topic("t", 1).config("embedded.max.stored.bytes", 5_500).start();
        var producer = Clients.producer(broker);
        Admin admin = Clients.admin(broker)) {
      for (int i = 0; i < 5; i++) {
        producer.send(new ProducerRecord<>("t", KILOBYTE)).get();
      }
      assertThatThrownBy(() -> producer.send(new ProducerRecord<>("t", KILOBYTE)).get())
          .cause()
          .isInstanceOf(PolicyViolationException.class)
          .hasMessageContaining("embedded.max.stored.bytes is 5500");
      try (var consumer = Clients.consumer(broker, "group.id", "g")) {
        consumer.subscribe(List.of("t"));
        assertThat(Clients.poll(consumer, 5)).hasSize(5);
        consumer.commitSync();
      }

      admin
          .deleteRecords(Map.of(new TopicPartition("t", 0), RecordsToDelete.beforeOffset(5)))
          .all()
          .get();
      assertThat(producer.send(new ProducerRecord<>("t", KILOBYTE)).get().offset()).isEqualTo(5);
    }
  }

  @Test
  void repeatedCommitsAreCompactedButDistinctOnesCount() {
    try (Broker broker =
            Broker.builder().topic("t", 1).config("embedded.max.stored.bytes", 20_000).start();
        RawClient client = new RawClient(broker)) {
      assertThat(IntStream.range(0, 1000).map(i -> commit(client, "same", i))).containsOnly(0);
      assertThat(IntStream.range(0, 300).map(i -> commit(client, "group-" + i, i)).distinct())
          .containsExactly(0, (int) ErrorCode.POLICY_VIOLATION.code());
    }
  }

  @Test
  void partitionsAreLimitedOnEveryWayToMakeThem() throws Exception {
    String named = "embedded.max.partitions is 5";
    try (Broker broker =
            Broker.builder().topic("t", 5).config("embedded.max.partitions", 5).start();
        Admin admin = Clients.admin(broker);
        var producer = Clients.producer(broker)) {
      for (NewTopic topic :
          List.of(new NewTopic("u", 1, (short) 1), new NewTopic("u", Map.of(0, List.of(0))))) {
        assertThatThrownBy(() -> admin.createTopics(List.of(topic)).all().get())
            .cause()
            .isInstanceOf(PolicyViolationException.class)
            .hasMessageContaining(named);
      }
      assertThatThrownBy(
              () -> admin.createPartitions(Map.of("t", NewPartitions.increaseTo(6))).all().get())
          .hasMessageContaining(named);
      assertThatThrownBy(() -> broker.topic("t").addPartitions(Integer.MAX_VALUE))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(named);
      assertThatThrownBy(() -> producer.send(new ProducerRecord<>("u", "v")).get())
          .hasCauseInstanceOf(InvalidTopicException.class);
      assertThat(admin.listConsumerGroupOffsets("g").partitionsToOffsetAndMetadata().get())
          .isEmpty();

      admin.deleteTopics(List.of("t")).all().get();
      admin.createTopics(List.of(new NewTopic("u", 5, (short) 1))).all().get();
    }
  }

  @Test
  void builderRefusesTooManyPartitions() {
    for (Broker.Builder builder :
        List.of(
            Broker.builder().topic("t", Integer.MAX_VALUE),
            Broker.builder().config("num.partitions", Integer.MAX_VALUE),
            Broker.builder().config("offsets.topic.num.partitions", Integer.MAX_VALUE))) {
      assertThatThrownBy(builder::start)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("embedded.max.partitions is 100000");
    }
  }

  @Test
  void batchIsLimitedByItsDecompressedSize() {
    SimpleRecord[] records =
        Stream.generate(() -> new SimpleRecord(1, new byte[1000]))
            .limit(100)
            .toArray(SimpleRecord[]::new);
    try (Broker broker =
            Broker.builder()
                .topic("t", 1)
                .config("embedded.batch.max.decompressed.bytes", 50_000)
                .start();
        RawClient client = new RawClient(broker)) {
      ProduceResponseData response =
          client.call(
              Requests.produce(
                  "t", 0, MemoryRecords.withRecords(Compression.gzip().build(), records)),
              Requests.PRODUCE);
      assertThat(Requests.resultOf(response).errorMessage())
          .contains("embedded.batch.max.decompressed.bytes is 50000");
      assertThat(broker.topic("t").records()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socket.request.max.bytes",
        "queued.max.request.bytes",
        "embedded.request.max.fields"
      })
  void requestOverALimitClosesItsConnection(String limit) {
    try (Broker broker = Broker.builder().config(limit, 1000).start();
        RawClient bystander = new RawClient(broker);
        RawClient client = new RawClient(broker)) {
      client.send(new DescribeGroupsRequestData().setGroups(Collections.nCopies(1001, "")), 5);
      assertThat(client.receive()).isNull();
      assertThat(bystander.isServed()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded.max.connections", "max.connections", "max.connections.per.ip"})
  void connectionOverALimitIsClosedUntilAnotherEnds(String limit) {
    try (Broker broker = Broker.builder().config(limit, 1).start();
        RawClient first = new RawClient(broker)) {
      assertThat(first.isServed()).isTrue();
      try (RawClient second = new RawClient(broker)) {
        assertThat(second.isServed()).isFalse();
      }
      first.finish();
      await()
          .until(
              () -> {
                try (RawClient third = new RawClient(broker)) {
                  return third.isServed();
                }
              });
    }
  }

  @Test
  void requestsThatDoNotFitTogetherAreServedInTurn() throws Exception {
    ExecutorService senders = Executors.newCachedThreadPool();
    try (Broker broker =
        Broker.builder()
            .topic("t", 1)
            .config("queued.max.request.bytes", 600_000)
            .config("embedded.connection.max.queued.requests", 1)
            .config("embedded.connection.max.queued.bytes", 1)
            .start()) {
      Callable<Boolean> send =
          () -> {
            try (RawClient client = new RawClient(broker)) {
              IntStream.range(0, 3)
                  .forEach(
                      i ->
                          client.send(
                              Requests.produce("t", 0, new byte[500_000]), Requests.PRODUCE));
              return IntStream.range(0, 3).allMatch(i -> client.receive() != null);
            }
          };
      for (var sent : senders.invokeAll(Collections.nCopies(8, send))) {
        assertThat(sent.get()).isTrue();
      }
      assertThat(broker.topic("t").records()).hasSize(24);
    } finally {
      senders.shutdown();
    }
  }

  @Test
  void requestThatStallsInItsTurnGivesWay() {
    try (Broker broker =
            Broker.builder().topic("t", 1).config("queued.max.request.bytes", 100_000).start();
        RawClient first = new RawClient(broker);
        RawClient second = new RawClient(broker);
        RawClient honest = new RawClient(broker)) {
      for (RawClient stalled : List.of(first, second)) {
        stalled.write(ByteBuffer.allocate(60_000).putInt(99_000).array());
        assertThat(IntStream.range(0, 10).allMatch(i -> honest.isServed())).isTrue();
      }
      honest.call(Requests.produce("t", 0, new byte[90_000]), Requests.PRODUCE);
      assertThat(second.receive()).isNull();
      assertThat(broker.topic("t").records()).hasSize(1);
    }
  }

  @Test
  void clientThatDoesNotReadIsClosedWhenAnotherNeedsTheRoom() {
    int fetches = 40;
    try (Broker broker =
            Broker.builder().topic("t", 1).config("embedded.max.unsent.bytes", 1).start();
        RawClient bystander = new RawClient(broker);
        RawClient first = new RawClient(broker);
        RawClient second = new RawClient(broker)) {
      bystander.call(Requests.produce("t", 0, new byte[1_000_000]), Requests.PRODUCE);
      for (RawClient client : List.of(first, second)) {
        IntStream.range(0, fetches)
            .forEach(i -> client.send(Requests.fetch("t", 0, 0, 1), Requests.FETCH));
        assertThat(IntStream.range(0, 50).allMatch(i -> bystander.isServed())).isTrue();
      }
      assertThat(Stream.generate(first::receive).limit(fetches).anyMatch(Objects::isNull)).isTrue();
      assertThat(Stream.generate(second::receive).limit(fetches).anyMatch(Objects::isNull))
          .isFalse();
    }
  }

  @Test
  void smallHeapOutlastsEveryKindOfOverload() {
    ChildJvm.run(Overload.class, "-Xmx64m", "-XX:+ExitOnOutOfMemoryError");
  }

  // The smaller is what Gradle gives a test.
  @ParameterizedTest
  @ValueSource(strings = {"-Xmx512m", "-Xmx1g"})
  void fetchAtAnOrdinaryHeapSizeReturnsAsMuchAsKafkas(String heap) {
    ChildJvm.run(FullFetch.class, heap);
  }

  private static int commit(RawClient client, String group, long offset) {
    OffsetCommitResponseData response = client.call(Requests.commit(group, "t", 0, offset), 9);
    return response.topics().get(0).partitions().get(0).errorCode();
  }
}
