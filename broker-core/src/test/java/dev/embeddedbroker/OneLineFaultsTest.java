package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ProduceResponseData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rivals, stale metadata, rules that choose, seeds and older releases. */
class OneLineFaultsTest {
  private final Broker broker = Broker.builder().topic("orders", 4).start();
  private final Group billing = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @EnumSource
  void rivalTakesItsShareUntilItLeavesOrItsSessionEnds(Worker.Protocol protocol) {
    assertThatIllegalStateException()
        .isThrownBy(billing::addRival)
        .withMessageContaining("no members");
    try (var worker = new Worker(broker, "a", protocol, Worker.Commits.SYNC)) {
      billing.awaitStable(1);
      Rival rival = billing.addRival();
      awaitShares(2, 2);
      rival.leave();
      awaitShares(4);

      rival = billing.addRival();
      awaitShares(2, 2);
      billing.evict(
          billing.members().stream()
              .filter(member -> member.clientId().equals("a"))
              .findFirst()
              .orElseThrow());
      awaitShares(2, 2);
      rival.die();
      assertThat(billing.members()).hasSize(2);
      broker.clock().advance(Duration.ofSeconds(45));
      awaitShares(4);

      billing.addRival();
      awaitShares(2, 2);
      broker.reset();
      awaitShares(4);
      assertThat(worker.errors).isEmpty();
    }
  }

  // A cooperative group is stable for a moment between its two rounds.
  private void awaitShares(Integer... sizes) {
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(billing.awaitStable(sizes.length))
                    .extracting(member -> member.assignment().size())
                    .containsExactly(sizes));
  }

  @Test
  void newTopicIsNotVisibleWhileMetadataIsStale() throws Exception {
    broker.faults().staleMetadata(Duration.ofHours(1));
    try (Admin admin = Clients.admin(broker)) {
      admin.createTopics(List.of(new NewTopic("new", 1, (short) 1))).all().get();
      assertThat(admin.listTopics().names().get()).containsExactly("orders");
      assertThatThrownBy(() -> admin.describeTopics(List.of("new")).allTopicNames().get())
          .hasCauseInstanceOf(UnknownTopicOrPartitionException.class);
      broker.clock().advance(Duration.ofHours(1));
      assertThat(admin.listTopics().names().get()).contains("new");
    }
  }

  @Test
  void ruleSkipsAndTestsRequests() {
    broker
        .faults()
        .on(Api.PRODUCE)
        .when(request -> request.partitions().contains(new PartitionId("orders", 1)))
        .skip(2)
        .failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
    assertThat(failures(broker, 0, 1, 0, 1, 0, 1, 1)).containsExactly(5);
  }

  @Test
  void testThatThrowsFailsTheTestAndNotTheBroker() {
    broker
        .faults()
        .on(Api.PRODUCE)
        .when(
            request -> {
              throw new IllegalStateException("oops");
            })
        .disconnect()
        .optional();
    assertThat(failures(broker, 0)).isEmpty();
    assertThatThrownBy(broker::verify)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("oops");
  }

  @Test
  void seedFixesTheDrawsAndTheIds() throws Exception {
    assertThat(run(7)).isEqualTo(run(7)).doesNotContainAnyElementsOf(run(8));
  }

  private static List<Object> run(long seed) throws Exception {
    try (Broker seeded = Broker.builder().seed(seed).topic("orders", 1).start();
        Admin admin = Clients.admin(seeded)) {
      seeded
          .faults()
          .on(Api.PRODUCE)
          .withProbability(0.5)
          .untilRemoved()
          .failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
      List<Integer> failed = failures(seeded, new int[60]);
      assertThat(failed).hasSizeBetween(15, 45);
      return List.of(
          failed,
          admin.describeCluster().clusterId().get(),
          admin.describeTopics(List.of("orders")).allTopicNames().get().get("orders").topicId());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.8", "3.3", "3.6.2", "3.9", "4.0", "4.2"})
  void newClientsWorkAgainstAnOlderRelease(String version) throws Exception {
    try (Broker old = Broker.builder().kafkaVersion(version).topic("orders", 1).start();
        var worker = new Worker(old, "a", Worker.Protocol.EAGER, Worker.Commits.SYNC);
        var producer = Clients.producer(old, "transactional.id", "shop")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "tea"));
      producer.commitTransaction();
      worker.awaitProcessed(1);
      assertThat(old.requests())
          .filteredOn(request -> request.api() == Api.PRODUCE)
          .extracting(RecordedRequest::version)
          .containsOnly(Map.of("3.9", 11, "4.0", 12, "4.2", 13).getOrDefault(version, 9));
    }
  }

  @Test
  void olderReleaseLacksTheConsumerProtocolAndAnUnknownOneIsRefused() {
    try (Broker old = Broker.builder().kafkaVersion("3.6").start();
        var consumer = Clients.consumer(old, "group.id", "g", "group.protocol", "consumer")) {
      consumer.subscribe(List.of("orders"));
      assertThatThrownBy(() -> Clients.poll(consumer, 1))
          .isInstanceOf(UnsupportedVersionException.class);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Broker.builder().kafkaVersion("2.7"))
        .withMessageContaining("[2.8, 3.0,");
  }

  private static List<Integer> failures(Broker broker, int... partitions) {
    try (RawClient client = new RawClient(broker)) {
      return IntStream.range(0, partitions.length)
          .filter(
              index -> {
                ProduceResponseData response =
                    client.call(
                        Requests.produce("orders", partitions[index], new byte[1]),
                        Requests.PRODUCE);
                return response
                        .responses()
                        .iterator()
                        .next()
                        .partitionResponses()
                        .get(0)
                        .errorCode()
                    != 0;
              })
          .boxed()
          .toList();
    }
  }
}
