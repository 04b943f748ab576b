package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Worker.Commits;
import dev.embeddedbroker.Worker.Protocol;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final Group group = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @EnumSource
  void healthyRunHasNoHintAndNoError(Protocol protocol) {
    Clients.send(broker, "orders", "tea", "milk");
    try (var worker = new Worker(broker, "a", protocol, Commits.SYNC)) {
      group.awaitCaughtUp(PATIENCE);
      group.forceRebalance();
      group.awaitStable(1, PATIENCE);

      assertThat(worker.errors).isEmpty();
      assertThat(text())
          .contains(
              "orders: 2 records in 1 partition, end offsets [2]",
              "Stable, 1 member, lag 0",
              "a [orders-0]",
              "Rebalance 2: the test forced it")
          .doesNotContain("Hints", "Errors", "Faults", "transactions", "__consumer_offsets")
          .hasLineCount(8);
    }
  }

  @Test
  void waitSaysHowFarAMemberFetchedAndWhenItCommitted() {
    Clients.send(broker, "orders", "a", "b", "c");
    try (var consumer = Clients.consumer(broker, "group.id", "billing", "client.id", "billing-1")) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 3);
      consumer.commitSync(Map.of(ORDERS, new OffsetAndMetadata(1)));
      broker.clock().advance(Duration.ofDays(3));

      assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
          .hasMessageStartingWith(
              """
              Group "billing" did not catch up within 0 ms: lag 2 on orders-0 (committed 1, end 3).
              Member billing-1 has fetched orders-0 to 3, but the last commit was 3 d ago.""");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void hintsAtAConsumerThatStartedAfterTheRecords(String protocol) {
    Clients.send(broker, "orders", "tea", "milk");
    try (var consumer =
        Clients.consumer(
            broker,
            "group.id",
            "billing",
            "client.id",
            "late",
            "group.protocol",
            protocol,
            "auto.offset.reset",
            "latest")) {
      consumer.subscribe(List.of("orders"));
      pollUntilItFetches(consumer, "late");

      String hint = "Consumer \"late\" started at the end of orders-0 and so skipped 2 records";
      assertThat(text()).contains(hint);
      assertThatThrownBy(() -> broker.topic("invoices").awaitRecords(1, Duration.ZERO))
          .hasMessageContaining("\nHint: " + hint);
      assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
          .hasMessageContaining("\nHint: " + hint);

      consumer.seek(ORDERS, 0);
      Clients.poll(consumer, 2);
      assertThat(text()).doesNotContain("Hints");
    }
  }

  @Test
  void askingForTheEndIsNotStartingThere() {
    Clients.send(broker, "orders", "tea");
    for (String clientId : List.of("from-the-start", "from-the-commit")) {
      try (var consumer = Clients.consumer(broker, "group.id", "billing", "client.id", clientId)) {
        consumer.endOffsets(List.of(ORDERS));
        consumer.subscribe(List.of("orders"));
        pollUntilItFetches(consumer, clientId);
        consumer.commitSync(Map.of(ORDERS, new OffsetAndMetadata(1)));
        assertThat(text()).doesNotContain("Hints");
      }
    }
  }

  @Test
  void hintsAtAMisspeltTopicUntilSomebodyReadsIt() {
    Clients.send(broker, "ordres", "tea");
    String hint =
        "Topic \"ordres\" (auto-created) has records that no consumer has fetched, while \"orders\" has none";
    assertThat(text()).contains(hint);
    assertThatThrownBy(() -> broker.topic("orders").awaitRecords(1, record -> true, Duration.ZERO))
        .hasMessageContaining(hint);

    try (var consumer = Clients.consumer(broker)) {
      consumer.assign(List.of(new TopicPartition("ordres", 0)));
      Clients.poll(consumer, 1);
    }
    assertThat(text()).doesNotContain("Hints");
  }

  @Test
  void hintsAtAMisspeltNameInTheWaitItself() {
    Clients.send(broker, "orders", "tea");
    assertThatThrownBy(() -> broker.topic("order").awaitRecords(1, Duration.ZERO))
        .hasMessageContaining("while \"order\" does not exist");
  }

  @Test
  void hintsAtABrokerThatNoClientFound() {
    assertThat(text()).contains("Is bootstrap.servers " + broker.bootstrapServers() + "?");
  }

  @Test
  void hintsAtMembersWithNothingToRead() {
    try (var a = new Worker(broker, "a", Protocol.EAGER, Commits.SYNC);
        var b = new Worker(broker, "b", Protocol.EAGER, Commits.SYNC)) {
      group.awaitStable(2, PATIENCE);
      assertThat(text()).contains("has 2 members for 1 partition, so no record goes to b");
    }
  }

  @Test
  void showsAnOpenTransactionUntilItEnds() {
    try (var producer = Clients.producer(broker, "transactional.id", "payments")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "tea"));
      producer.flush();
      assertThat(text())
          .contains("Transaction \"payments\" is still open", "\"payments\" on orders-0: open for");
      assertThat(broker.report().html()).contains("0 (pending)");

      producer.abortTransaction();
      assertThat(text()).doesNotContain("payments");
      assertThat(broker.report().html()).contains("0 (aborted)");
    }
  }

  @Test
  void showsErrorsAndFaultsUntilAReset() {
    broker.faults().on(Api.PRODUCE).times(2).failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
    try (var producer = Clients.producer(broker, "client.id", "shop", "retry.backoff.ms", 1)) {
      producer.send(new ProducerRecord<>("orders", "tea"));
    }
    assertThat(text())
        .contains(
            "NOT_ENOUGH_REPLICAS to PRODUCE from \"shop\" about \"orders\", under a fault, 2 times",
            ": 2 hits");

    broker.reset();
    assertThat(text()).doesNotContain("Errors", "Faults", "Hints");
  }

  @Test
  void namesAndRecordsStayText() {
    String markup = "</title></svg><script>x</script><img src='//x' onerror=\"x\">&lt;\n\u202e";
    try (var producer = Clients.producer(broker, "transactional.id", "txn" + markup);
        var consumer =
            Clients.consumer(
                broker, "group.id", "group" + markup, "client.id", "<i>client</i>'\"")) {
      producer.initTransactions();
      producer.beginTransaction();
      var record = new ProducerRecord<>("orders", "key" + markup, "value" + markup);
      record.headers().add("name" + markup, ("header" + markup).getBytes(StandardCharsets.UTF_8));
      producer.send(record);
      producer.flush();
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      assertThatThrownBy(() -> consumer.partitionsFor("topic" + markup))
          .isInstanceOf(InvalidTopicException.class);
      broker.faults().cutOff("fault" + markup).optional();

      String html = broker.report().html();
      for (String kind :
          List.of("txn", "group", "key", "value", "name", "header", "topic", "fault")) {
        assertThat(html)
            .contains(
                kind
                    + "&lt;/title&gt;&lt;/svg&gt;&lt;script&gt;x&lt;/script&gt;&lt;img src=&#39;//x&#39; onerror=&quot;x&quot;&gt;&amp;lt;\\n\\u202e");
      }
      assertThat(html)
          .contains("&lt;i&gt;client")
          .doesNotContain("<script", "<img", "<i>", "href", "url(");
      assertThat(text()).doesNotContain("\u202e");
      producer.abortTransaction();
    }
  }

  @ParameterizedTest
  @EnumSource
  void holdsNoPasswordOrToken(SaslMechanism mechanism) {
    try (Broker secured =
        Broker.builder().sasl(mechanism).user("alice", "s3cret-of-alice").start()) {
      String jaas = (String) secured.clientConfig("alice").get("sasl.jaas.config");
      try (var producer = Clients.producer(secured, "sasl.jaas.config", jaas)) {
        producer.send(new ProducerRecord<>("orders", "tea"));
      }
      secured
          .faults()
          .on(Api.SASL_AUTHENTICATE)
          .untilRemoved()
          .failWith(ErrorCode.SASL_AUTHENTICATION_FAILED);
      try (Admin refused = Clients.admin(secured, "sasl.jaas.config", jaas)) {
        assertThatThrownBy(() -> refused.listTopics().names().get())
            .hasCauseInstanceOf(SaslAuthenticationException.class);
      }

      Report report = secured.report();
      assertThat(report.text())
          .contains("orders (auto-created): 1 record", "SASL_AUTHENTICATION_FAILED");
      // Every JSON web token begins with eyJ.
      assertThat(report.text() + report.html()).doesNotContain("s3cret", "eyJ", "LoginModule");
    }
  }

  private String text() {
    return broker.report().text();
  }

  private void pollUntilItFetches(KafkaConsumer<?, ?> consumer, String clientId) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(PATIENCE)
        .until(
            () -> {
              consumer.poll(Duration.ofMillis(5));
              return broker.requests().stream()
                  .anyMatch(
                      request -> request.api() == Api.FETCH && request.clientId().equals(clientId));
            });
  }
}
