package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.embeddedbroker.Broker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.AssertionFailedError;

@Isolated
class FailureReportTest {
  @TempDir Path folder;

  @Test
  void failureKeepsItsTypeAndGetsTheTextWithThePathOfThePage() throws IOException {
    Throwable failure = run(Fails.class).failure();

    assertThat(failure).isExactlyInstanceOf(AssertionFailedError.class).hasMessage("on purpose");
    assertThat(pages()).singleElement().asString().matches(".*Fails\\.test-\\p{XDigit}{12}\\.html");
    assertThat(reportsOf(failure))
        .singleElement()
        .asString()
        .contains("orders: 1 record in 1 partition, end offsets [1]")
        .doesNotContain("tidied")
        .endsWith("\nTimeline: " + pages().get(0).toUri());
    assertThat(Files.readString(pages().get(0))).startsWith("<!DOCTYPE html>").contains("tea");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        FailsBefore.class,
        FailsAfter.class,
        FailsBeforeAll.class,
        MissesItsFault.class,
        MissesItsSharedFault.class,
        FailsAndMissesItsFault.class,
        FailsDynamically.class,
        FailsInterrupted.class
      })
  void everyKindOfFailureGetsOneReport(Class<?> tests) throws IOException {
    assertThat(reportsOf(run(tests).failure()))
        .singleElement()
        .asString()
        .contains("orders: 0 records");
    assertThat(pages()).hasSize(1);
  }

  @Test
  void reportOfAMissedFaultListsIt() {
    assertThat(reportsOf(run(MissesItsFault.class).failure()).get(0))
        .contains("cut off client \"nobody\": never hit");
  }

  @Test
  void passedAndAbortedTestsGetNothing() throws IOException {
    assertThat(run(PassesOrAborts.class).skip()).hasNoSuppressedExceptions();
    assertThat(pages()).isEmpty();
  }

  @Test
  void brokerThatTheTestClosedLeavesTheFailureAlone() {
    assertThat(run(ClosesItsBroker.class).failure())
        .hasMessage("on purpose")
        .hasNoSuppressedExceptions();
  }

  @Test
  void eachInvocationAndEachBrokerHasAPageOfItsOwn() throws IOException {
    Map<String, String> settings = new HashMap<>(Run.PARALLEL);
    settings.put("embeddedbroker.reports", folder.toString());
    Run.of(settings, FailsOftenWithTwoBrokers.class);
    assertThat(pages()).hasSize(8);
  }

  @Test
  void pagesCanBeSwitchedOff() {
    Throwable failure = Run.of(Map.of("embeddedbroker.reports", "off"), Fails.class).failure();
    assertThat(reportsOf(failure).get(0)).contains("orders: 1 record").doesNotContain("imeline");
  }

  @Test
  void pageThatCannotBeWrittenDoesNotMaskTheFailure() throws IOException {
    Path file = Files.createFile(folder.resolve("a-file"));
    Throwable failure =
        Run.of(Map.of("embeddedbroker.reports", file.toString()), Fails.class).failure();

    assertThat(failure).hasMessage("on purpose");
    assertThat(reportsOf(failure).get(0))
        .contains("orders: 1 record", "The timeline could not be written");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void realTargetGetsNothing(String strict) throws IOException {
    try (Broker cluster = Broker.builder().start()) {
      Map<String, String> settings =
          Map.of(
              "embeddedbroker.target",
              cluster.bootstrapServers(),
              "embeddedbroker.strict",
              strict,
              "embeddedbroker.reports",
              folder.toString());
      assertThat(Run.of(settings, FailsAfter.class).failure())
          .hasMessage("on purpose")
          .hasNoSuppressedExceptions();
    }
    assertThat(pages()).isEmpty();
  }

  private Run run(Class<?> tests) {
    return Run.of(Map.of("embeddedbroker.reports", folder.toString()), tests);
  }

  private List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  /** JUnit wraps what is thrown while it closes a test's resources. */
  private static List<String> reportsOf(Throwable failure) {
    return failure.getClass().getSimpleName().equals("BrokerReport")
        ? List.of(failure.getMessage())
        : Stream.concat(Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
            .flatMap(other -> reportsOf(other).stream())
            .toList();
  }

  @EmbeddedBroker(topics = "orders")
  static class Fails {
    @Test
    void test(Producer<String, String> producer) throws Exception {
      producer.send(new ProducerRecord<>("orders", "tea")).get();
      fail("on purpose");
    }

    @AfterEach
    void tidy(Producer<String, String> producer) {
      producer.partitionsFor("tidied");
    }
  }

  @EmbeddedBroker(topics = "orders")
  static class FailsBefore {
    @BeforeEach
    void before() {
      throw new IllegalStateException("on purpose");
    }

    @Test
    void test() {}
  }

  @EmbeddedBroker(topics = "orders")
  static class FailsAfter {
    @AfterEach
    void after() {
      fail("on purpose");
    }

    @Test
    void test() {}
  }

  @EmbeddedBroker(topics = "orders", scope = EmbeddedBroker.Scope.CLASS)
  static class FailsBeforeAll {
    @BeforeAll
    static void before() {
      fail("on purpose");
    }

    @Test
    void test() {}
  }

  @EmbeddedBroker(topics = "orders")
  static class MissesItsFault {
    @Test
    void test(Broker broker) {
      broker.faults().cutOff("nobody");
    }
  }

  @EmbeddedBroker(topics = "orders", scope = EmbeddedBroker.Scope.CLASS)
  static class MissesItsSharedFault extends MissesItsFault {}

  @EmbeddedBroker(topics = "orders")
  static class FailsAndMissesItsFault {
    @Test
    void test(Broker broker) {
      broker.faults().cutOff("nobody");
      fail("on purpose");
    }
  }

  @EmbeddedBroker(topics = "orders")
  static class FailsDynamically {
    @TestFactory
    List<DynamicTest> tests() {
      return List.of(
          DynamicTest.dynamicTest("fails", () -> fail("on purpose")),
          DynamicTest.dynamicTest("passes", () -> {}));
    }
  }

  @EmbeddedBroker(topics = "orders")
  static class FailsInterrupted {
    @Test
    void test() {
      Thread.currentThread().interrupt();
      fail("on purpose");
    }
  }

  @EmbeddedBroker
  static class PassesOrAborts {
    @Test
    void passes() {}

    @Test
    void aborts() {
      assumeTrue(false);
    }
  }

  @EmbeddedBroker
  static class ClosesItsBroker {
    @Test
    void test(Broker broker) {
      broker.faults().cutOff("nobody").optional();
      broker.close();
      fail("on purpose");
    }
  }

  @EmbeddedBroker
  static class FailsOftenWithTwoBrokers {
    @RegisterExtension
    final EmbeddedBrokerExtension second = EmbeddedBrokerExtension.builder().build();

    @ParameterizedTest(name = "../{0}")
    @ValueSource(strings = {"a", "a", "A", "<b>"})
    void test(String name) {
      fail(name);
    }
  }
}
