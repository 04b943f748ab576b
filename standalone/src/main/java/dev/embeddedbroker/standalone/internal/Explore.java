package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import dev.embeddedbroker.kit.internal.search.Budget;
import dev.embeddedbroker.kit.internal.search.Search;
import dev.embeddedbroker.kit.internal.search.SearchRun;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import dev.embeddedbroker.standalone.internal.process.Child;
import dev.embeddedbroker.standalone.internal.process.Output;
import dev.embeddedbroker.standalone.internal.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
      description = "The most runs with faults. Default: ${DEFAULT-VALUE}.")
  int runs = Budget.RUNS;

  @Option(
      names = "--seconds",
      paramLabel = "COUNT",
      description = "After this time no further fault is tried. Default: ${DEFAULT-VALUE}.")
  int seconds = Budget.SECONDS;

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

  @Override
  public Integer call() throws InterruptedException {
    List<String> arguments = arguments();
    Search search =
        new Search(
            Budget.of(runs, seconds, without, replay),
            schedule -> ReplayCommand.of(arguments, schedule.toString()));
    BrokerBuilder builder = flags.builder(0);
    JunitXml results = new JunitXml();
    try (ControlServer control = flags.startControl()) {
      int number = 0;
      for (Optional<SearchRun> run = search.takeNext(); run.isPresent(); run = search.takeNext()) {
        System.out.print("[" + ++number + "] " + run.get().name() + " ... ");
        System.out.flush();
        Optional<String> doubt = runOnce(run.get(), builder, control);
        System.out.println(doubt.map(why -> why.split("\\. |\n")[0]).orElse("passed"));
        results.add(run.get().name(), doubt);
      }
    }
    Optional<String> failure =
        search
            .failure()
            .map(
                thrown ->
                    thrown.getMessage()
                        + Stream.of(thrown.getSuppressed())
                            .map(report -> "\n" + report.getMessage())
                            .collect(Collectors.joining()));
    System.out.println("\n" + failure.orElse(search.summary()));
    results.write(junitXml, failure, search.summary());
    return failure.isPresent() ? 1 : 0;
  }

  private Optional<String> runOnce(SearchRun run, BrokerBuilder builder, ControlServer control)
      throws InterruptedException {
    try (Output ofApp = new Output();
        Output ofTest = new Output();
        Broker broker = builder.start()) {
      control.serve(broker);
      run.begin(broker);
      Optional<String> failure;
      try (Application running =
          broker.application(
              config -> new Supervisor(app, environment(config, control), ofApp, broker.clock()))) {
        failure = test(environment(broker.clientConfig(), control), ofTest);
      }
      String appSaid = ofApp.last(LINES_OF_OUTPUT);
      return run.end(
          failure.map(
              text ->
                  new AssertionError(
                      text + (appSaid.isEmpty() ? "" : "\nThe application printed:\n" + appSaid))),
          reportsOf(app + run.name()));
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
