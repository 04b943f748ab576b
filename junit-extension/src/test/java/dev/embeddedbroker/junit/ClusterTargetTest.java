package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.internal.shared.text.ConfigText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The {@code host:port} target, with an embedded broker in the part of the user's cluster. */
@Isolated("Looks at every thread of the JVM")
class ClusterTargetTest {
  private static Broker cluster;

  @BeforeEach
  void startCluster() {
    cluster = Broker.builder().topic("theirs", 1).config("num.partitions", 4).start();
  }

  @AfterEach
  void stopCluster() {
    cluster.close();
  }

  private static Run run(Class<?> tests, String... settings) {
    Map<String, String> all = new HashMap<>(Run.PARALLEL);
    all.put("embeddedbroker.target", cluster.bootstrapServers());
    all.putAll(ConfigText.parse(settings));
    return Run.of(all, tests);
  }

  @Test
  void runInWhichEveryTestIsSkippedSaysSoOnce() {
    assertThat(errorsOf(OnlySkips.class))
        .containsOnlyOnce("was skipped, so nothing was tested on " + cluster.bootstrapServers())
        .contains("Broker.faults() needs the embedded broker");
    assertThat(errorsOf(OneRuns.class)).doesNotContain("was skipped");
  }

  private static String errorsOf(Class<?> tests) {
    PrintStream usual = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      run(tests);
    } finally {
      System.setErr(usual);
    }
    return printed.toString(StandardCharsets.UTF_8);
  }

  @EmbeddedBroker
  static class OnlySkips {
    @RepeatedTest(2)
    void needsFaults(Broker broker) {
      broker.faults();
    }
  }

  static class OneRuns extends OnlySkips {
    @Test
    void honoursACondition(Broker broker) {
      broker.idleWhen(() -> false);
      assertThatThrownBy(() -> broker.awaitIdle(Duration.ZERO)).hasMessageContaining("idleWhen");
    }
  }

  @Test
  void conditionIsHonouredOnACluster() {
    run(OneRuns.class).passed(1);
  }

  @EmbeddedBroker(topics = "orders")
  static class HandsWorkOn {
    @Test
    void test(Broker broker, Consumer<String, String> consumer) {
      consumer.subscribe(List.of("orders"));
      for (int order = 0; order < 2; order++) {
        broker.topic("orders").send("42", "tea");
        assertThat(consumer.poll(Run.PATIENCE)).hasSize(1);
        consumer.commitSync();
        var work = CompletableFuture.runAsync(() -> LockSupport.parkNanos(700_000_000));
        broker.awaitIdle();
        assertThat(work).isDone();
      }
    }
  }

  @Test
  void workOnTheCommonPoolIsWaitedForOnACluster() {
    run(HandsWorkOn.class).passed(1);
  }

  @EmbeddedBroker
  static class Waits {
    @Test
    void test(Broker broker) {
      broker.awaitIdle();
    }
  }

  // A shared cluster has hundreds of them, and a wait looks many times.
  @Test
  void waitDoesNotAskAboutEarlierGroupsThatAreEmpty() throws Exception {
    try (Admin admin = Admin.create(cluster.clientConfig())) {
      var commit = Map.of(new TopicPartition("theirs", 0), new OffsetAndMetadata(0));
      admin.alterConsumerGroupOffsets("earlier", commit).all().get();
    }
    int before = cluster.requests().size();

    run(Waits.class).passed(1);

    assertThat(cluster.requests().stream().skip(before))
        .isNotEmpty()
        .noneMatch(request -> request.groups().contains("earlier"));
  }

  @EmbeddedBroker(topics = "declared:2")
  static class Creates {
    static String ownGroup;

    @Test
    void test(
        Broker broker,
        Admin admin,
        Producer<String, String> producer,
        Consumer<String, String> own,
        @InjectClient(config = "group.id=named") Consumer<String, String> named)
        throws Exception {
      assertThat(broker.topic("declared").partitionCount()).isEqualTo(2);
      admin
          .createTopics(List.of(topic("by-admin"), topic("theirs")))
          .values()
          .get("by-admin")
          .get();
      admin
          .createTopics(
              List.of(topic("on-first-use")), new CreateTopicsOptions().validateOnly(true))
          .all()
          .get();
      producer.send(new ProducerRecord<>("on-first-use", "tea")).get();
      for (var consumer : List.of(own, named)) {
        consumer.commitSync(Map.of(new TopicPartition("theirs", 0), new OffsetAndMetadata(0)));
      }
      ownGroup = own.groupMetadata().groupId();
      assertThat(cluster.group(ownGroup).exists()).isTrue();
    }

    private static NewTopic topic(String name) {
      return new NewTopic(name, 1, (short) 1);
    }
  }

  @Test
  void deletesOnlyWhatTheTestIsKnownToHaveCreated() {
    run(Creates.class).passed(1);

    assertThat(
            Stream.of("declared", "by-admin", "theirs", "on-first-use")
                .filter(name -> cluster.topic(name).exists()))
        .containsExactly("theirs", "on-first-use");
    assertThat(cluster.group(Creates.ownGroup).exists()).isFalse();
    assertThat(cluster.group("named").exists()).isTrue();
    await()
        .atMost(Run.PATIENCE)
        .untilAsserted(() -> assertThat(Run.threadsNamed("kafka-")).isEmpty());
  }

  @EmbeddedBroker(topics = {"theirs", "fresh"})
  static class DeclaresTheirs extends MistakesTest.OneTest {}

  @Test
  void refusesDeclaredTopicThatIsAlreadyThere() {
    assertThat(run(DeclaresTheirs.class).failure())
        .hasMessageContaining("\"theirs\" already exists");
    assertThat(cluster.topic("theirs").exists()).isTrue();
    assertThat(cluster.topic("fresh").exists()).isFalse();
  }

  @EmbeddedBroker(topics = "orders")
  static class SameTopic {
    @RepeatedTest(4)
    void test(Broker broker, Producer<String, String> producer) throws Exception {
      producer.send(new ProducerRecord<>("orders", "tea")).get();
      assertThat(broker.topic("orders").records()).hasSize(1);
    }
  }

  @Test
  void parallelTestsThatDeclareOneTopicTakeTurns() {
    run(SameTopic.class).passed(4);
  }

  @EmbeddedBroker(config = "num.partitions=4")
  static class NeedsWhatItHas extends MistakesTest.OneTest {}

  @EmbeddedBroker(config = "num.partitions=5")
  static class NeedsOtherConfig extends MistakesTest.OneTest {}

  @EmbeddedBroker(nodes = 3, scope = EmbeddedBroker.Scope.CLASS)
  static class NeedsNodes extends MistakesTest.OneTest {}

  static class NeedsPort extends MistakesTest.OneTest {
    @RegisterExtension
    final EmbeddedBrokerExtension kafka = EmbeddedBrokerExtension.builder().port(19_109).build();
  }

  @EmbeddedBroker
  static class NeedsControl {
    @Test
    void test(Broker broker) {
      broker.requests();
    }
  }

  static Stream<Arguments> needs() {
    return Stream.of(
        Arguments.of(NeedsOtherConfig.class, "needs num.partitions=5, .* it has 4.*"),
        Arguments.of(NeedsNodes.class, "needs 3 nodes, .* it has 1.*"),
        Arguments.of(NeedsPort.class, "A fixed port needs the embedded broker.*"),
        Arguments.of(NeedsControl.class, "Broker.requests\\(\\) needs the embedded broker.*"));
  }

  @ParameterizedTest
  @MethodSource("needs")
  void whatTheTargetCannotGiveSkipsTheTestOrFailsItWhenStrict(Class<?> tests, String reason) {
    assertThat(run(tests).skip()).hasMessageMatching(".*" + reason);
    assertThat(run(tests, "embeddedbroker.strict=true").failure())
        .hasMessageMatching(".*" + reason + "strict is true.");
  }

  @Test
  void configThatTheClusterHasIsGiven() {
    run(NeedsWhatItHas.class).passed(1);
  }

  @Test
  void misspeltConfigFailsAndIsNotSkipped() {
    assertThat(run(MistakesTest.MisspeltConfig.class).failure())
        .hasMessageContaining("num.partitions");
  }

  @EmbeddedBroker
  static class Sends {
    @Test
    void test(Broker broker, Producer<String, String> producer) throws Exception {
      assertThat(broker.clientConfig()).containsEntry("client.id", "from-file");
      producer.send(new ProducerRecord<>("theirs", "tea")).get();
    }
  }

  @Test
  void clientPropertiesReachEveryClient(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("client.properties"),
            "client.id=from-file\nbootstrap.servers=127.0.0.1:19109\n");

    run(Sends.class, "embeddedbroker.client.properties=" + file).passed(1);

    assertThat(cluster.requests()).extracting(RecordedRequest::clientId).containsOnly("from-file");
  }

  @Test
  void loginComesFromTheFileAndWrongOneIsNamed(@TempDir Path folder) throws IOException {
    cluster.close();
    cluster = Broker.builder().user("billing", "tea-time").start();
    String login =
        "security.protocol=SASL_PLAINTEXT\r\nsasl.mechanism=PLAIN\r\nsasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username=billing password=\"%s\";\r\n";
    Path right = Files.writeString(folder.resolve("right"), login.formatted("tea-time"));
    Path wrong = Files.writeString(folder.resolve("wrong"), login.formatted("coffee"));

    run(SameTopic.class, "embeddedbroker.client.properties=" + right).passed(4);
    assertThat(run(Sends.class, "embeddedbroker.client.properties=" + wrong).failure())
        .hasMessageContainingAll("Cannot use Kafka", "Authentication failed");
  }

  @Test
  void clusterThatDoesNotAnswerIsNamed(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("client.properties"),
            "default.api.timeout.ms=100\nrequest.timeout.ms=100");
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"))) {
      String target = "127.0.0.1:" + silent.getLocalPort();
      Run run =
          run(
              Sends.class,
              "embeddedbroker.target=" + target,
              "embeddedbroker.client.properties=" + file);

      assertThat(run.failure()).hasMessageContaining("Cannot use Kafka at " + target);
    }
  }
}
