package dev.embeddedbroker.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.TopicPartition;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** What a test finds as it begins: listeners in position, no schemas of others, a free port. */
@Isolated("Looks at every thread of the JVM")
class SpringStartTest {
  static class Latest extends ListenerBeans {
    final List<String> heard = new CopyOnWriteArrayList<>();

    @KafkaListener(topics = "orders", groupId = "shop", concurrency = "2")
    void subscribed(String order) {
      heard.add("subscribed " + order);
    }

    @KafkaListener(topics = "undeclared", groupId = "other")
    void createsItsTopic(String order) {
      heard.add("undeclared " + order);
    }

    @KafkaListener(
        groupId = "audit",
        topicPartitions =
            @TopicPartition(
                topic = "orders",
                partitions = {"0", "1"}))
    void assigned(String order) {
      heard.add("assigned " + order);
    }

    @KafkaListener(id = "new", topics = "history", autoStartup = "false")
    void firstDeployment(String order) {
      heard.add("new " + order);
    }
  }

  @SpringJUnitConfig(Latest.class)
  @EmbeddedBroker(
      topics = {"orders", "history"},
      partitions = 2,
      scope = EmbeddedBroker.Scope.CLASS)
  static class Positioned {
    @BeforeAll
    static void send(@Autowired KafkaTemplate<String, String> template) {
      template.send("orders", "tea").join();
      template.send("undeclared", "cake").join();
    }

    @Test
    void test(
        Broker broker, @Autowired Latest latest, @Autowired KafkaListenerEndpointRegistry all) {
      broker.topic("history").send("1", "old");
      all.getListenerContainer("new").start();
      broker.group("new").awaitStable(1);
      broker.topic("history").send("1", "recent");
      await()
          .atMost(Run.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(latest.heard)
                      .containsExactlyInAnyOrder(
                          "subscribed tea", "assigned tea", "undeclared cake", "new recent"));
    }
  }

  @Test
  void listenersKeepTheirOffsetResetAndMissNothing() {
    SpringRuns.of(Positioned.class).passed(1);
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker(topics = "orders", schemaRegistry = true)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  abstract static class Registering {
    @TempDir static Path folder;
    static int cachedId;

    static int register(Broker broker, String subject, String type) throws Exception {
      Path file = Files.writeString(folder.resolve(type + ".avsc"), '"' + type + '"');
      return broker.schemaRegistry().register(subject, file);
    }

    @Test
    @Order(1)
    void first(Broker broker) throws Exception {
      cachedId = register(broker, "orders-value", "string");
    }
  }

  static class Clashing extends Registering {
    @BeforeAll
    static void forTheClass(Broker broker) throws Exception {
      register(broker, "users-value", "string");
    }

    @Test
    @Order(2)
    void second(Broker broker) throws Exception {
      assertThat(register(broker, "orders-value", "boolean")).isNotEqualTo(cachedId);
      assertThat(
              URI.create(broker.schemaRegistry().url() + "/schemas/ids/" + cachedId)
                  .toURL()
                  .openStream())
          .asString(UTF_8)
          .contains("string");
      assertThat(URI.create(broker.schemaRegistry().url() + "/subjects").toURL().openStream())
          .asString(UTF_8)
          .contains("users-value");
    }
  }

  static class ClashingClass extends Registering {
    @BeforeAll
    static void forTheClass(Broker broker) throws Exception {
      register(broker, "users-value", "boolean");
    }
  }

  @Test
  void subjectsEndWithTheirTestOrClass() {
    SpringRuns.of(Clashing.class, ClashingClass.class).passed(3);
  }

  static class Caching extends Registering {
    @Test
    @Order(2)
    void second(Broker broker) throws Exception {
      register(broker, "orders-value", "boolean");
      byte[] value = ByteBuffer.allocate(6).put((byte) 0).putInt(cachedId).array();
      broker.topic("orders").send(NewRecord.of(null, value));
    }
  }

  @Test
  void cachedSchemaEscapesNoCheck() {
    assertThat(SpringRuns.of(Caching.class).failure())
        .hasMessageContainingAll("earlier test", "incompatible");
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker
  @Order(1)
  static class HoldsAPort {
    static String address;

    @Test
    void test(Broker broker) {
      address = broker.bootstrapServers();
    }
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker(config = "listeners=PLAINTEXT://${address}")
  @Order(2)
  static class WantsThatPort {
    @DynamicPropertySource
    static void address(DynamicPropertyRegistry properties) {
      properties.add("address", () -> HoldsAPort.address);
    }

    @Test
    void test() {}
  }

  @Test
  void takenPortNamesTheCachedContextThatHasIt() {
    Map<String, String> inOrder =
        Map.of(
            "junit.jupiter.testclass.order.default",
            "org.junit.jupiter.api.ClassOrderer$OrderAnnotation");
    assertThat(SpringRuns.of(inOrder, HoldsAPort.class, WantsThatPort.class).failure())
        .hasStackTraceContaining("The broker of " + HoldsAPort.class.getName() + " has that port");
  }
}
