package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.hooks.Hookable;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.search.SearchedTest;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.search.internal.Search;
import dev.embeddedbroker.search.internal.executor.Run;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Settings;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import dev.embeddedbroker.standalone.internal.process.ApplicationLog;
import dev.embeddedbroker.standalone.internal.process.Child;
import dev.embeddedbroker.standalone.internal.process.Output;
import dev.embeddedbroker.standalone.internal.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The fault search, with the application and its test as processes. */
@Command(
    name = "explore",
    sortOptions = false,
    description = "Searches for the fault that makes an application fail its test.")
final class Explore extends Subcommand {
  private static final int LINES_OF_OUTPUT = 11;

  @Option(
      names = "--app",
      required = true,
      paramLabel = "APP_COMMAND",
      description = "Starts the application. The shell runs it, once for each instance.")
  String app = "";

  @Option(
      names = "--replay",
      paramLabel = "SCHEDULE",
      description = "Run only this schedule, which a search has printed.")
  String replay = "";

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description = "The most runs with faults. Default: no limit, and 30 for a replay.")
  int runs = Settings.NOT_SET;

  @Option(
      names = "--seconds",
      paramLabel = "COUNT",
      description =
          "After this time no further fault is tried. Default: 40, or 120 if runs are slow, and until each kind of fault has been tried.")
  int seconds = Settings.NOT_SET;

  @Option(
      names = "--instances",
      paramLabel = "COUNT",
      description = "How many instances of the application run at once. Default: ${DEFAULT-VALUE}.")
  int instances = 1;

  @Option(names = "--seed", paramLabel = "NUMBER", description = "Decides the search's choices.")
  @Nullable Long seed;

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "FAULT",
      description = "Faults to leave out, such as zombie.")
  List<String> without = new ArrayList<>();

  @Option(
      names = "--test-seconds",
      paramLabel = "COUNT",
      description = "A test that takes longer has failed. Default: ${DEFAULT-VALUE}.")
  int testSeconds = 300;

  @Option(
      names = "--junit-xml",
      paramLabel = "FILE",
      description = "Default: embedded-broker-reports/explore.xml.")
  Path junitXml = Path.of("embedded-broker-reports", "explore.xml");

  /** What the application did in the latest run. */
  private String ofTheApplication = "";

  @Override
  public Integer call() throws InterruptedException {
    List<String> arguments = arguments();
    if (testSeconds < 1) {
      throw new IllegalArgumentException("--test-seconds must be at least 1, not " + testSeconds);
    }
    // A flag wins over the environment.
    Map<String, String> given = new HashMap<>();
    given.put("embeddedbroker.search.seed", Objects.toString(seed, ""));
    given.put("embeddedbroker.search.replay", replay);
    given.put("embeddedbroker.search.runs", runs > 0 ? Integer.toString(runs) : "");
    given.put("embeddedbroker.search.seconds", seconds > 0 ? Integer.toString(seconds) : "");
    given.put("embeddedbroker.reports", reports);
    SearchedTest searched =
        new SearchedTest(
            new TestName(getClass(), String.join(" ", command), app + command),
            Settings.declared(runs, seconds, without, replay, instances),
            new TargetSettings(name -> Optional.ofNullable(given.get(name)), System::getenv),
            junitXml.toAbsolutePath().resolveSibling("search"),
            (schedule, count) -> ReplayCommand.of(arguments, schedule.toString(), count));
    Search search = searched.search();
    BuilderHooks builder = flags.builder(0);
    JunitXml results = new JunitXml();
    try (ControlServer control = flags.startControl()) {
      for (Optional<RunRequest> run = search.next(); run.isPresent(); run = search.next()) {
        RunResult result = runOnce(run.get(), builder, control);
        results.add(run.get().name(), doubtAbout(result));
        search.finished(result);
      }
    }
    String summary = "";
    Optional<String> failure = Optional.empty();
    try {
      summary = searched.conclude();
    } catch (Throwable thrown) {
      failure =
          Optional.of(
              thrown.getMessage()
                  + (search.verdict().kind() == Verdict.Kind.COULD_NOT_SEARCH
                      ? ofTheApplication
                      : "")
                  + Stream.of(thrown.getSuppressed())
                      .map(report -> "\n" + report.getMessage())
                      .collect(Collectors.joining()));
      System.out.println("\n" + failure.get());
    }
    results.write(junitXml, failure, summary);
    return failure.isPresent() ? 1 : 0;
  }

  private static Optional<String> doubtAbout(RunResult result) {
    if (result.failure() != null) {
      return Optional.of(result.requireFailure().text());
    }
    return result.allStruck() ? Optional.empty() : Optional.of("The fault did not strike");
  }

  private RunResult runOnce(RunRequest request, BuilderHooks builder, ControlServer control)
      throws InterruptedException {
    try (ApplicationLog ofApp = new ApplicationLog();
        Output ofTest = new Output();
        Broker broker = builder.start()) {
      control.serve(broker);
      Run run = SearchedTest.begin(request, broker);
      Optional<String> failure;
      try (Application running =
          Hookable.of(broker)
              .processes(
                  config ->
                      new Supervisor(app, environment(config, control), ofApp, broker.clock()))) {
        failure = test(environment(broker.clientConfig(), control), ofTest);
        if (broker.requests().isEmpty()) {
          ofApp.awaitAnExit();
        }
      }
      ofTheApplication = ofApp.describe(LINES_OF_OUTPUT);
      // A process tells nothing of its failure's origin but how it ended, which is the first line.
      return SearchedTest.end(
          run,
          failure.map(
              text -> Failure.of(text.lines().findFirst().orElse(""), text + ofTheApplication)),
          broker,
          reportsOf(app));
    }
  }

  private Optional<String> test(Map<String, String> environment, Output output)
      throws InterruptedException {
    try (Child child = Child.start(output.of(new ProcessBuilder(command)), environment)) {
      child.process().getOutputStream().close();
      boolean ended = child.process().waitFor(testSeconds, TimeUnit.SECONDS);
      return ended && child.process().exitValue() == 0
          ? Optional.empty()
          : Optional.of(
              (ended
                      ? "The test exited with " + child.process().exitValue()
                      : "The test did not end within " + testSeconds + " s")
                  + ":\n"
                  + output.last(LINES_OF_OUTPUT));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
