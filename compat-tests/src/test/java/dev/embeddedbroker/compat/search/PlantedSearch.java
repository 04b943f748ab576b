package dev.embeddedbroker.compat.search;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final String NAME = "planted.name";
  private static final String SOUND = "planted.sound";

  private PlantedSearch() {}

  /** Gives the finding, the reason of another failure, or the summary of a pass. */
  static Result of(Planted application, boolean sound, Path store, Map<String, String> settings) {
    AtomicReference<Result> result = new AtomicReference<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    DiscoverySelectors.selectMethod(
                        Tests.class,
                        application.nodes() == 1 ? "onOneNode" : "onThreeNodes",
                        Broker.class.getName()))
                .configurationParameter(NAME, application.name())
                .configurationParameter(SOUND, Boolean.toString(sound))
                .configurationParameter("embeddedbroker.search.store", store.toString())
                .configurationParameter("embeddedbroker.reports", store.toString())
                .configurationParameters(settings)
                .build(),
            new TestExecutionListener() {
              @Override
              public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
                result.compareAndSet(
                    null, new Result(true, entry.getKeyValuePairs().get("fault-search")));
              }

              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult ended) {
                ended
                    .getThrowable()
                    .ifPresent(thrown -> result.set(new Result(false, thrown.toString())));
              }
            });
    return result.get();
  }

  /** How a search ended. */
  record Result(boolean passed, String text) {
    Optional<String> schedule() {
      Matcher line = Pattern.compile("@FaultTest\\(replay = \"([^\"]*)\"").matcher(text);
      return line.find() ? Optional.of(line.group(1)) : Optional.empty();
    }
  }

  static class Tests {
    private Planted application;
    private boolean sound;

    @RegisterExtension
    final BeforeEachCallback choice =
        context -> {
          application = Planted.named(context.getConfigurationParameter(NAME).orElseThrow());
          sound = Boolean.parseBoolean(context.getConfigurationParameter(SOUND).orElseThrow());
        };

    @FaultTest
    @EmbeddedBroker(topics = {"orders:2", "priced:1", "invoices:1"})
    void onOneNode(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }

    @FaultTest
    @EmbeddedBroker(
        nodes = 3,
        topics = {"orders:2", "priced:1", "invoices:1"})
    void onThreeNodes(Broker broker) throws Exception {
      application.test().run(broker, sound);
    }
  }
}
