package dev.embeddedbroker.compat.search;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Searches a planted bug or its sound twin as a user's {@code @FaultTest} would. */
final class PlantedSearch {
  static final int MOST_SEARCHES = 10;

  private static final String NAME = "planted.name";
  private static final String SOUND = "planted.sound";

  private PlantedSearch() {}

  /**
   * Gives for each search the finding, the reason of another failure, or the summary of a pass. The
   * searches are tests of one class, so they share a worker, and their names give them their seeds.
   */
  static List<Result> of(Planted application, boolean sound, Path store, int searches) {
    Class<?> tests = application.nodes() == 1 ? OnOneNode.class : OnThreeNodes.class;
    Map<TestIdentifier, Result> results = new LinkedHashMap<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    IntStream.rangeClosed(1, searches)
                        .mapToObj(
                            number ->
                                DiscoverySelectors.selectMethod(
                                    tests, "search" + number, Broker.class.getName()))
                        .toList())
                .configurationParameter(NAME, application.name())
                .configurationParameter(SOUND, Boolean.toString(sound))
                .configurationParameter("embeddedbroker.search.store", store.toString())
                .configurationParameter("embeddedbroker.reports", store.toString())
                .build(),
            new TestExecutionListener() {
              @Override
              public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
                results.putIfAbsent(
                    test, new Result(true, entry.getKeyValuePairs().get("fault-search")));
              }

              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult ended) {
                ended
                    .getThrowable()
                    .ifPresent(thrown -> results.put(test, new Result(false, thrown.toString())));
              }
            });
    return List.copyOf(results.values());
  }

  /** How a search ended. */
  record Result(boolean passed, String text) {
    Optional<String> schedule() {
      Matcher line = Pattern.compile("@FaultTest\\(replay = \"([^\"]*)\"").matcher(text);
      return line.find() ? Optional.of(line.group(1)) : Optional.empty();
    }
  }

  @EmbeddedBroker(topics = {"orders:2", "priced:1", "invoices:1"})
  static class OnOneNode extends Searches {}

  @EmbeddedBroker(
      nodes = 3,
      topics = {"orders:2", "priced:1", "invoices:1"})
  static class OnThreeNodes extends Searches {}

  abstract static class Searches {
    private Planted application;
    private boolean sound;

    @RegisterExtension
    final BeforeEachCallback choice =
        context -> {
          application = Planted.named(context.getConfigurationParameter(NAME).orElseThrow());
          sound = Boolean.parseBoolean(context.getConfigurationParameter(SOUND).orElseThrow());
        };

    @FaultTest
    void search1(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search2(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search3(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search4(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search5(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search6(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search7(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search8(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search9(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    void search10(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }
  }
}
