package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.internal.fault.CarriedErrors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest {
  private static final TopicPartition FIRST = new TopicPartition("orders", 0);
  private static final TopicPartition SECOND = new TopicPartition("orders", 1);

  private final Broker broker = Broker.builder().topic("orders", 2).start();
  private final Faults faults = broker.faults();
  private final Topic orders = broker.topic("orders");

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 3"})
  void lostAcknowledgementsDuplicateOnlyWithoutIdempotence(boolean idempotent, int copies) {
    faults.loseNextAcknowledgement();
    faults.loseNextAcknowledgement("orders");
    try (var producer = producer("enable.idempotence", idempotent)) {
      producer.send(to(FIRST, "tea"));
    }
    assertThat(orders.records()).hasSize(copies);
  }

  @Test
  void errorHitsAsOftenAsItIsToldAndShowsInTheJournal() throws Exception {
    Fault fault = faults.on(Api.PRODUCE).times(2).failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
    try (var producer = producer()) {
      assertThat(producer.send(to(FIRST, "tea")).get().offset()).isZero();
    }
    assertThat(fault.hits()).isEqualTo(2);
    assertThat(broker.requests())
        .filteredOn(request -> request.api() == Api.PRODUCE)
        .extracting(request -> request.errors() + " " + request.faults())
        .containsExactly(
            "[NOT_ENOUGH_REPLICAS] [on PRODUCE, fail with NOT_ENOUGH_REPLICAS]",
            "[NOT_ENOUGH_REPLICAS] [on PRODUCE, fail with NOT_ENOUGH_REPLICAS]",
            "[] []");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void errorForOnePartitionSparesTheRestOfTheProduce(boolean afterTheWork) throws Exception {
    FaultRule rule = faults.on(Api.PRODUCE).partition("orders", 0);
    (afterTheWork ? rule.afterDoingTheWork() : rule).failWith(ErrorCode.INVALID_RECORD);
    try (var producer = producer("linger.ms", 60_000, "enable.idempotence", false)) {
      var refused = producer.send(to(FIRST, "a"));
      var accepted = producer.send(to(SECOND, "b"));
      producer.flush();

      assertThatThrownBy(refused::get).hasCauseInstanceOf(InvalidRecordException.class);
      assertThat(accepted.get().offset()).isZero();
    }
    assertThat(orders.endOffsets()).isEqualTo(Map.of(0, afterTheWork ? 1L : 0L, 1, 1L));
  }

  @Test
  void errorForOneTopicSparesTheOtherTopicsOfTheProduce() {
    faults.on(Api.PRODUCE).topic("orders").failWith(ErrorCode.INVALID_RECORD);
    try (var producer = producer("linger.ms", 60_000, "enable.idempotence", false)) {
      var sent =
          Stream.of("a", "orders", "b")
              .map(topic -> producer.send(new ProducerRecord<>(topic, "tea")))
              .toList();
      producer.flush();
      assertThatThrownBy(sent.get(1)::get).hasCauseInstanceOf(InvalidRecordException.class);
      assertThat(List.of(sent.get(0), sent.get(2)))
          .allSatisfy(each -> assertThat(each.get().offset()).isZero());
    }
    assertThat(orders.records()).isEmpty();
  }

  @Test
  void errorForOnePartitionSparesTheRestOfAnOffsetLookUp() throws Exception {
    faults
        .on(Api.LIST_OFFSETS)
        .partition("orders", 0)
        .failWith(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    try (var admin = Clients.admin(broker)) {
      var offsets =
          admin.listOffsets(Map.of(FIRST, OffsetSpec.latest(), SECOND, OffsetSpec.latest()));
      assertThatThrownBy(offsets.partitionResult(FIRST)::get)
          .hasCauseInstanceOf(TopicAuthorizationException.class);
      assertThat(offsets.partitionResult(SECOND).get().offset()).isZero();
    }
  }

  @Test
  void transactionalCommitRetriesThePartitionThatFailed() {
    faults
        .on(Api.TXN_OFFSET_COMMIT)
        .transactionalId("shop")
        .partition("orders", 0)
        .failWith(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    var one = new OffsetAndMetadata(1);
    try (var producer = producer("transactional.id", "shop");
        var consumer = Clients.consumer(broker, "group.id", "billing")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.sendOffsetsToTransaction(Map.of(FIRST, one, SECOND, one), consumer.groupMetadata());
      producer.commitTransaction();
    }
    assertThat(broker.group("billing").committedOffsets()).hasSize(2);
    // The first try wrote the partition that was spared, and the second wrote both.
    assertThat(broker.topic("__consumer_offsets").records())
        .filteredOn(record -> Objects.requireNonNull(record.key())[1] == 1)
        .hasSize(3);
  }

  @Test
  void rulesForTwoPartitionsBothHitOneCommit() {
    orders.addPartitions(1);
    faults
        .on(Api.OFFSET_COMMIT)
        .partition("orders", 0)
        .failWith(ErrorCode.OFFSET_METADATA_TOO_LARGE);
    faults
        .on(Api.OFFSET_COMMIT)
        .partition("orders", 2)
        .failWith(ErrorCode.INVALID_COMMIT_OFFSET_SIZE);
    var one = new OffsetAndMetadata(1);
    try (var consumer = Clients.consumer(broker, "group.id", "billing")) {
      assertThatThrownBy(
              () ->
                  consumer.commitSync(
                      Map.of(FIRST, one, SECOND, one, new TopicPartition("orders", 2), one)))
          .isInstanceOf(KafkaException.class);
    }
    assertThat(broker.group("billing").committedOffsets())
        .containsOnlyKeys(new PartitionId("orders", 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void failedCommitLeavesTheConsumerAbleToCommit(String protocol) {
    Clients.send(broker, "orders", "tea");
    faults.failNextCommit("billing");
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "group.protocol", protocol)) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      assertThatThrownBy(consumer::commitSync).isInstanceOf(KafkaException.class);
      assertThat(broker.group("billing").lag()).isOne();
      consumer.commitSync();
      assertThat(broker.group("billing").lag()).isZero();
    }
  }

  @Test
  void errorForOnePartitionSparesTheRestOfTheFetch() {
    Fault fault =
        faults
            .on(Api.FETCH)
            .partition("orders", 0)
            .untilRemoved()
            .failWith(ErrorCode.UNKNOWN_SERVER_ERROR);
    send(to(FIRST, "a"), to(SECOND, "b"));
    try (var consumer = reader(50)) {
      assertThat(Clients.poll(consumer, 1)).containsExactly("b");
      fault.remove();
      assertThat(Clients.poll(consumer, 1)).containsExactly("a");
    }
  }

  @Test
  void errorForOneTopicSparesTheRestOfTheMetadata() {
    faults
        .on(Api.METADATA)
        .topic("secret")
        .untilRemoved()
        .failWith(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    try (var producer = producer()) {
      producer.partitionsFor("orders");
      assertThatThrownBy(() -> producer.partitionsFor("secret"))
          .isInstanceOf(TopicAuthorizationException.class)
          .hasMessageEndingWith("[secret]");
    }
    assertThat(broker.topic("secret").exists()).isFalse();
  }

  @Test
  void errorReachesAFetchThatIsAlreadyParked() {
    try (var consumer = parkedReader()) {
      Fault fault =
          faults.on(Api.FETCH).topic("orders").failWith(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
      assertThat(fault.hits()).isOne();
      assertThatThrownBy(() -> consumer.poll(Duration.ofSeconds(15)))
          .isInstanceOf(TopicAuthorizationException.class);
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  @Test
  void heldFetchLetsNoRecordThroughAndDoesNotYield() {
    try (var consumer = parkedReader()) {
      Fault hold = faults.on(Api.FETCH).hold();
      send(to(FIRST, "tea"));
      assertThatThrownBy(() -> consumer.endOffsets(List.of(FIRST), Duration.ofMillis(100)))
          .isInstanceOf(org.apache.kafka.common.errors.TimeoutException.class);
      assertThat(consumer.poll(Duration.ZERO)).isEmpty();

      hold.release();
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  @Test
  void corruptionHitsTheFetchedCopyAlone() {
    try (var consumer = parkedReader()) {
      Fault fault = faults.on(Api.FETCH).corruptBatch();
      assertThat(fault.hits()).isZero();
      send(to(FIRST, "tea"));
      assertThatThrownBy(() -> Clients.poll(consumer, 1)).hasStackTraceContaining("is corrupt");
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    try (var consumer = reader(50)) {
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
    }
  }

  @Test
  void delayRunsOnTheBrokersClock() throws Exception {
    Fault delay = faults.on(Api.PRODUCE).delay(Duration.ofHours(1));
    try (var producer = producer()) {
      var sent = producer.send(to(FIRST, "tea"));
      delay.awaitHit();
      assertThat(orders.records()).isEmpty();
      broker.clock().advance(Duration.ofHours(1));
      assertThat(sent.get().offset()).isZero();
    }
  }

  @Test
  void heldRequestsOfAClientThatLeftLandInOrderOnRelease() {
    Fault hold = faults.on(Api.PRODUCE).hold();
    sendUnacknowledged("a", "b", "c");
    hold.awaitHit();
    broker.clock().advance(Duration.ZERO);
    assertThat(orders.records()).isEmpty();

    hold.release();
    assertThat(orders.awaitRecords(3))
        .extracting(StoredRecord::valueAsString)
        .containsExactly("a", "b", "c");
  }

  @Test
  void nothingThatACutOffClientSentTakesEffect() {
    Fault silence = faults.on(Api.PRODUCE).neverAnswer();
    sendUnacknowledged("a", "b");
    silence.awaitHit();
    broker.clock().advance(Duration.ZERO);
    silence.remove();
    orders.assertStaysEmpty();
  }

  @Test
  void unansweredProducerRetriesWhenItsConnectionIsReleased() throws Exception {
    Fault silence = faults.on(Api.PRODUCE).neverAnswer();
    try (var producer = producer("enable.idempotence", false)) {
      var sent = producer.send(to(FIRST, "tea"));
      silence.awaitHit();
      silence.release();
      assertThat(sent.get().offset()).isZero();
    }
  }

  @Test
  void eachSelectorPassesOverOtherRequests() throws Exception {
    FaultRule produce = faults.on(Api.PRODUCE);
    List<Fault> others =
        Stream.of(
                produce.topic("other"),
                produce.partition("orders", 1),
                produce.clientId("other"),
                produce.group("other"),
                produce.transactionalId("other"),
                faults.on(Api.FETCH, Api.HEARTBEAT))
            .map(rule -> rule.disconnect().optional())
            .toList();
    Fault own = produce.clientId("shop").node(0).partition("orders", 0).disconnect();
    try (var producer = producer("client.id", "shop")) {
      producer.send(to(FIRST, "tea")).get();
    }
    assertThat(others).extracting(Fault::hits).containsOnly(0);
    assertThat(own.hits()).isOne();
  }

  @Test
  void groupSelectsTheFetchesOfItsMembers() {
    Fault fault = faults.on(Api.FETCH).group("billing").delay(Duration.ZERO);
    send(to(FIRST, "tea"));
    try (var outsider = reader(50);
        var member = Clients.consumer(broker, "group.id", "billing")) {
      Clients.poll(outsider, 1);
      assertThat(fault.hits()).isZero();
      member.subscribe(List.of("orders"));
      Clients.poll(member, 1);
      assertThat(fault.hits()).isOne();
    }
  }

  @Test
  void ruleThatCouldNeverWorkIsRefused() {
    FaultRule produce = faults.on(Api.PRODUCE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> produce.failWith(ErrorCode.REBALANCE_IN_PROGRESS))
        .withMessageContainingAll(
            "never answers PRODUCE with REBALANCE_IN_PROGRESS", "NOT_ENOUGH_REPLICAS");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> faults.onAnyRequest().failWith(ErrorCode.NOT_COORDINATOR));
    assertThatIllegalArgumentException().isThrownBy(produce::corruptBatch);
    assertThatIllegalArgumentException().isThrownBy(() -> produce.times(0));
    assertThatIllegalArgumentException().isThrownBy(() -> produce.node(1));
    assertThatIllegalArgumentException().isThrownBy(() -> produce.delay(Duration.ofMillis(-1)));
    assertThatIllegalStateException().isThrownBy(() -> produce.topic("a").topic("b"));
    for (Api api : Api.values()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CarriedErrors.require(Set.of(api), ErrorCode.NONE))
          .withMessageStartingWith("Kafka never answers");
    }
  }

  @Test
  void faultThatNeverHitFailsTheCloseOnceAndSaysWhatCameInstead() {
    faults.loseNextAcknowledgement("ordres");
    faults.cutOff("nobody").remove();
    faults.failNextCommit("billing").optional();
    send(to(FIRST, "tea"));

    assertThatThrownBy(broker::close)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "\"ordres\", do the work, then disconnect> never hit", "topics [orders]", "\"nobody\"")
        .hasMessageNotContaining("billing");
    assertThatIllegalStateException()
        .isThrownBy(orders::exists)
        .withMessage("The broker is closed");
  }

  private KafkaProducer<String, String> producer(Object... settings) {
    Object[] quick = {"retry.backoff.ms", 5, "reconnect.backoff.ms", 5};
    return Clients.producer(broker, Stream.concat(Stream.of(quick), Stream.of(settings)).toArray());
  }

  @SafeVarargs
  private void send(ProducerRecord<String, String>... records) {
    try (var producer = producer()) {
      for (var record : records) {
        producer.send(record);
      }
    }
  }

  private void sendUnacknowledged(String... values) {
    try (var producer = producer("acks", "0")) {
      for (String value : values) {
        producer.send(to(FIRST, value));
        producer.flush();
      }
    }
  }

  private KafkaConsumer<String, String> reader(int maxWaitMillis) {
    var consumer = Clients.consumer(broker, "fetch.max.wait.ms", maxWaitMillis);
    consumer.assign(List.of(FIRST, SECOND));
    consumer.seek(FIRST, 0);
    consumer.seek(SECOND, 0);
    return consumer;
  }

  private KafkaConsumer<String, String> parkedReader() {
    var consumer = reader(25_000);
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              consumer.poll(Duration.ofMillis(5));
              // A session's first fetch waits only for a moment.
              return broker.requests().stream()
                  .filter(request -> request.api() == Api.FETCH)
                  .skip(1)
                  .anyMatch(request -> !request.answered());
            });
    return consumer;
  }

  private static ProducerRecord<String, String> to(TopicPartition partition, String value) {
    return new ProducerRecord<>(partition.topic(), partition.partition(), null, value);
  }
}
