package dev.embeddedbroker.junit.simulated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import dev.embeddedbroker.simulator.internal.agent.AgentJar;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/** What a build tool sees of the tests that run in a worker. */
class WorkerTest {
  private static int classesSetUpHere;

  @Test
  void reportsEachEndingAndGoesOnAfterALostWorker() {
    System.setProperty("worker.test.inherited", "yes");
    Outcome outcome = Outcome.of(request(Endings.class).filters(TagFilter.excludeTags("left-out")));

    assertThat(outcome.results.keySet())
        .containsExactlyInAnyOrder(
            "passes",
            "fails",
            "isSkipped",
            "throwsWhatCannotTravel",
            "retriesForEver",
            "spins",
            "exits",
            "isNested",
            "blocksUnseen");
    assertThat(List.of("passes", "isNested", "blocksUnseen"))
        .allSatisfy(name -> assertThat(outcome.results.get(name).getThrowable()).isEmpty());
    assertThat(outcome.thrown("fails"))
        .isInstanceOf(AssertionFailedError.class)
        .hasMessageContaining("expected: <tea> but was: <milk>")
        .hasStackTraceContaining("Endings.fails");
    assertThat(outcome.results.get("isSkipped").getStatus())
        .isEqualTo(TestExecutionResult.Status.ABORTED);
    assertThat(outcome.thrown("throwsWhatCannotTravel")).hasMessageContaining("Heavy: too heavy");
    assertThat(outcome.thrown("retriesForEver"))
        .hasMessageContaining("24 h of simulated time")
        .hasStackTraceContaining("Endings.retriesForEver");
    assertThat(outcome.thrown("spins")).hasMessageContaining("timed out after 1 s of real time");
    assertThat(outcome.thrown("exits")).hasMessageContaining("exit code 3");
    assertThat(outcome.output)
        .contains("printed in the worker")
        .containsOnlyOnce("The thread \"unseen\" is busy");
    assertThat(classesSetUpHere).isZero();
    assertThat(
            ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("embedded-broker-"))
                .count())
        .isLessThanOrEqualTo(1);
    assertThat(Instant.now())
        .isBefore(
            ProcessHandle.current().info().startInstant().orElseThrow().plus(Duration.ofHours(5)));
  }

  @Test
  void aSearchIsOneTestWhoseFindingCanBeReplayed(@TempDir Path store) {
    Outcome outcome =
        Outcome.of(
            request(Searches.class)
                .configurationParameter("embeddedbroker.search.store", store.toString())
                .configurationParameter("embeddedbroker.search.runs", "40")
                .configurationParameter("embeddedbroker.search.workers", "2"));

    assertThat(outcome.results.keySet()).containsExactlyInAnyOrder("repeats", "losesNothing");
    assertThat(outcome.thrown("repeats")).hasMessageContaining("@FaultTest(replay = \"");
    assertThat(outcome.results.get("losesNothing").getThrowable()).isEmpty();
  }

  @Test
  void withoutTheEngineATestFailsAndSaysWhy() {
    Outcome outcome =
        Outcome.of(request(Waiting.class).filters(EngineFilter.includeEngines("junit-jupiter")));

    assertThat(outcome.thrown("waits"))
        .hasMessageContaining("needs the JUnit engine \"embedded-broker\"");
  }

  @Test
  void aWorkerEndsWhenItsParentIsKilled() throws Exception {
    Process parent =
        new ProcessBuilder(
                AgentJar.javaCommand().toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")
                    + File.pathSeparator
                    + Path.of(
                        LauncherFactory.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI()),
                WorkerTest.class.getName())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = parent.inputReader()) {
      assertThat(output.lines().anyMatch("spinning"::equals)).isTrue();
      ProcessHandle worker = parent.children().findAny().orElseThrow();
      parent.destroyForcibly();
      // An orphan that has ended has no command, even before the system has collected it.
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> !worker.isAlive() || worker.info().command().isEmpty());
    } finally {
      parent.destroyForcibly();
    }
  }

  public static void main(String[] arguments) {
    LauncherFactory.create().execute(request(Waiting.class).build());
  }

  @Test
  void searchGivesItsOwnVerdictWhenItsLastRunCostsItsWorker() {
    Outcome outcome = Outcome.of(request(Spinning.class));
    assertThat(outcome.thrown("neverEnds")).hasMessageContaining("timed out after 1 s");
    assertThat(outcome.results.get("spinsOnAPlainField").getThrowable()).isEmpty();
  }

  private static LauncherDiscoveryRequestBuilder request(Class<?> type) {
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(DiscoverySelectors.selectClass(type))
        .configurationParameter("embeddedbroker.target", "embedded");
  }

  private static void spin() {
    while (!Thread.currentThread().getName().isEmpty()) {
      Thread.yield();
    }
  }

  private static final class Outcome implements TestExecutionListener {
    final Map<String, TestExecutionResult> results = new HashMap<>();
    String output;

    static Outcome of(LauncherDiscoveryRequestBuilder request) {
      Outcome outcome = new Outcome();
      List<PrintStream> usual = List.of(System.out, System.err);
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      System.setOut(new PrintStream(printed));
      System.setErr(System.out);
      try {
        LauncherFactory.create().execute(request.build(), outcome);
      } finally {
        System.setOut(usual.get(0));
        System.setErr(usual.get(1));
      }
      outcome.output = printed.toString();
      return outcome;
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (test.isTest() || result.getThrowable().isPresent()) {
        assertThat(results.put(test.getDisplayName().replaceFirst("\\(.*", ""), result)).isNull();
      }
    }

    Throwable thrown(String test) {
      return results.get(test).getThrowable().orElseThrow();
    }
  }

  @EmbeddedBroker
  static class Spinning {
    private boolean closed;

    @FaultTest
    @Timeout(1)
    void neverEnds() {
      spin();
    }

    @FaultTest(replay = "stall:1s before step:work#1", runs = 2)
    @Timeout(30)
    void spinsOnAPlainField(Broker broker) {
      broker.step("work");
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(() -> closed = true);
      assertThat(turnsUntilClosed()).isNotNegative();
    }

    private long turnsUntilClosed() {
      long turns = 0;
      while (!closed) {
        turns++;
      }
      return turns;
    }
  }

  private static final class Heavy extends RuntimeException {
    final Object load = new Object();

    Heavy() {
      super("too heavy");
    }
  }

  @EmbeddedBroker(skipIdleTime = true)
  static class Waiting {
    @Test
    void waits() {
      System.out.println("spinning");
      spin();
    }
  }

  @EmbeddedBroker(skipIdleTime = true)
  static class Endings {
    @BeforeAll
    static void setUp() {
      classesSetUpHere++;
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void passes() throws InterruptedException {
      TimeUnit.HOURS.sleep(10);
      assertEquals("yes", System.getProperty("worker.test.inherited"));
      System.out.println("printed in the worker");
    }

    @Test
    void fails() {
      assertEquals("tea", "milk");
    }

    @Test
    void isSkipped() {
      assumeTrue(false);
    }

    @Test
    @Tag("left-out")
    void isLeftOut() {
      throw new AssertionError("A filter should have left it out");
    }

    @Test
    void throwsWhatCannotTravel() {
      throw new Heavy();
    }

    @Test
    void retriesForEver() throws InterruptedException {
      while (true) {
        TimeUnit.MINUTES.sleep(1);
      }
    }

    @Test
    @Timeout(1)
    void spins() {
      spin();
    }

    @Test
    void exits() {
      System.exit(3);
    }

    @Test
    void blocksUnseen() throws Exception {
      Pipe pipe = Pipe.open();
      Thread unseen =
          new Thread(
              () ->
                  assertThatThrownBy(() -> pipe.source().read(ByteBuffer.allocate(1)))
                      .isInstanceOf(IOException.class),
              "unseen");
      PrintStream usual = System.err;
      CountDownLatch named = new CountDownLatch(1);
      System.setErr(
          new PrintStream(usual) {
            @Override
            public void println(String notice) {
              usual.println(notice);
              named.countDown();
            }
          });
      unseen.start();
      assertThat(named.await(2, TimeUnit.MINUTES)).isTrue();
      System.setErr(usual);
      unseen.interrupt();
    }

    @Nested
    class Inner {
      @Test
      void isNested(Broker broker) throws InterruptedException {
        TimeUnit.HOURS.sleep(1);
        assertThat(broker.topic("orders").send("1", "tea")).isNotNull();
      }
    }
  }

  @EmbeddedBroker(topics = {"in", "out"})
  static class Searches {
    @FaultTest
    void repeats(Broker broker) {
      broker.topic("in").send("1", "tea");
      try (var app =
          broker.application(config -> new Relay(broker.bootstrapServers(), Runnable::run))) {
        broker.flow("in", "out").assertExactlyOnce();
      }
    }

    @FaultTest
    void losesNothing(Broker broker) {
      broker.topic("in").send("1", "tea");
      try (var app =
          broker.application(config -> new Relay(broker.bootstrapServers(), Runnable::run))) {
        broker.group("relay").awaitCaughtUp();
      }
    }
  }
}
