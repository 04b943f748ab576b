package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.embeddedbroker.Broker;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;

/** One run of some test classes in an engine of their own, and the brokers that they noted. */
record Run(EngineExecutionResults results, List<Broker> brokers) {
  static final Duration PATIENCE = Duration.ofMinutes(1);
  static final Map<String, String> PARALLEL =
      Map.of(
          "junit.jupiter.execution.parallel.enabled", "true",
          "junit.jupiter.execution.parallel.mode.default", "concurrent",
          "junit.jupiter.execution.parallel.config.strategy", "fixed",
          "junit.jupiter.execution.parallel.config.fixed.parallelism", "4");

  private static final List<Broker> NOTED = new CopyOnWriteArrayList<>();

  static Run of(Class<?>... classes) {
    return of(Map.of(), classes);
  }

  static synchronized Run of(Map<String, String> settings, Class<?>... classes) {
    NOTED.clear();
    EngineTestKit.Builder engine =
        EngineTestKit.engine("junit-jupiter")
            .configurationParameter("embeddedbroker.target", "embedded")
            .configurationParameter("embeddedbroker.strict", "false")
            // A search would first try what the last build found.
            .configurationParameter(
                "embeddedbroker.search.store", "target/search-stores/" + UUID.randomUUID())
            .configurationParameters(settings);
    Stream.of(classes).map(DiscoverySelectors::selectClass).forEach(engine::selectors);
    return new Run(engine.execute(), List.copyOf(NOTED));
  }

  static void note(Broker broker) {
    NOTED.add(Objects.requireNonNull(broker));
  }

  static List<String> threadsNamed(String part) {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.contains(part))
        .toList();
  }

  Run passed(int tests) {
    assertThat(outcomes(TestExecutionResult.Status.FAILED)).isEmpty();
    assertThat(results.testEvents().succeeded().count()).isEqualTo(tests);
    return this;
  }

  /** For a search, which chooses how many runs to make. */
  void noneFailed() {
    assertThat(outcomes(TestExecutionResult.Status.FAILED)).isEmpty();
    assertThat(results.testEvents().succeeded().count()).isPositive();
  }

  /** Also checks that each of them has let go of its port and thread. */
  void usedBrokers(int count) {
    assertThat(Set.copyOf(brokers)).hasSize(count);
    for (Broker broker : brokers) {
      for (String address : broker.bootstrapServers().split(",")) {
        int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
        assertThatCode(() -> new ServerSocket(port, 1, InetAddress.getByName("127.0.0.1")).close())
            .doesNotThrowAnyException();
      }
    }
    assertThat(threadsNamed("embedded-broker")).isEmpty();
  }

  Throwable failure() {
    return only(TestExecutionResult.Status.FAILED);
  }

  Throwable skip() {
    assertThat(outcomes(TestExecutionResult.Status.FAILED)).isEmpty();
    return only(TestExecutionResult.Status.ABORTED);
  }

  private Throwable only(TestExecutionResult.Status status) {
    assertThat(outcomes(status)).hasSize(1);
    return outcomes(status).get(0);
  }

  private List<Throwable> outcomes(TestExecutionResult.Status status) {
    return results.allEvents().finished().stream()
        .map((Event event) -> event.getRequiredPayload(TestExecutionResult.class))
        .filter(result -> result.getStatus() == status)
        .map(result -> result.getThrowable().orElseThrow())
        .toList();
  }
}
