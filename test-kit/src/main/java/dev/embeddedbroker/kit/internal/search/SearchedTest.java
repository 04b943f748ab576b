package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.ReportFiles;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.search.internal.Search;
import dev.embeddedbroker.search.internal.executor.Run;
import dev.embeddedbroker.search.internal.page.SearchPage;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.store.Store;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Settings;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;

/** The fault search of one test: its settings, its store under the build folder, and its end. */
public final class SearchedTest {
  private static final String FOLDER = "embedded-broker-search";

  private final TestName test;
  private final TargetSettings settings;
  private final Search search;

  /**
   * Takes how to word the line that replays a schedule.
   *
   * @param declared what the settings {@code embeddedbroker.search.*} win over
   */
  public SearchedTest(
      TestName test,
      Settings declared,
      TargetSettings settings,
      BiFunction<Schedule, OptionalInt, String> replayLine) {
    this(test, declared, settings, ReportFiles.buildFolderOf(test).resolve(FOLDER), replayLine);
  }

  /** As above, with a folder for the store. */
  public SearchedTest(
      TestName test,
      Settings declared,
      TargetSettings settings,
      Path folder,
      BiFunction<Schedule, OptionalInt, String> replayLine) {
    this.test = test;
    this.settings = settings;
    String file = ReportFiles.fileName(test.toString(), test.uniqueId()).replace(".html", ".txt");
    this.search =
        new Search(
            declared.overriddenBy(settings::get),
            test.toString(),
            new Store(settings.get("search.store").map(Path::of).orElse(folder).resolve(file)),
            replayLine,
            Simulator::realNanos);
  }

  public Search search() {
    return search;
  }

  /**
   * Call it on the test's thread, before the test. On real Kafka it throws the framework's skip.
   */
  public static Run begin(RunRequest request, Broker broker) {
    if (broker instanceof RemoteBroker remote) {
      throw remote.embeddedOnly("A fault search");
    }
    // Among the application's own lines, so that a reader can tell which run those belong to.
    System.out.println("Fault search, run " + request.number() + ": " + request.name());
    return new Run(request, broker);
  }

  /** Ends a run. The first one's failure is an ordinary one, and gets the broker's report. */
  public static RunResult end(
      Run run, Optional<Failure> failure, Broker broker, FailureReports reports) {
    RunResult result = run.end(failure);
    if (result.failed() && result.request().number() == 1) {
      reports.attach(result.requireFailure().thrown(), broker);
    }
    return result;
  }

  /** Once the search is over: prints and returns the summary of a pass, or throws the failure. */
  public String conclude() throws Throwable {
    Verdict verdict = search.verdict();
    verdict = verdict.withText(verdict.text() + writePage(verdict));
    if (!verdict.passed()) {
      throw verdict.toThrowable();
    }
    // Build tools show what a test prints, and few show a report entry.
    System.out.println(test + ": " + verdict.text());
    return verdict.text();
  }

  /**
   * Gives the line that links it, after a line break. Nothing may take the place of the verdict.
   */
  private String writePage(Verdict verdict) {
    try {
      Optional<String> html = SearchPage.of(test.toString(), verdict);
      return html.isEmpty()
          ? ""
          : ReportFiles.write(html.get(), test, 0, settings)
              .map(file -> "\nPage: " + file.toUri())
              .orElse("");
    } catch (IOException | RuntimeException e) {
      return "\nThe page could not be written: " + e;
    }
  }
}
