package dev.embeddedbroker.kit.internal.report;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gives a failed test or class one report of each of its brokers. */
public final class FailureReports {
  private final TestName test;
  private final TargetSettings settings;
  private final Consumer<String> otherOutlet;
  private final List<Broker> reported = new ArrayList<>();
  private volatile boolean skipped;

  /** Takes where a report goes if the failure takes no suppressed throwables. */
  public FailureReports(TestName test, TargetSettings settings, Consumer<String> otherOutlet) {
    this.test = test;
    this.settings = settings;
    this.otherOutlet = otherOutlet;
  }

  /** For a framework with no settings and no outlet of its own. */
  public FailureReports(TestName test) {
    this(test, TargetSettings.ofThisJvm(), System.err::println);
  }

  /** Verifies the broker at the end of a test, and reports if that fails. */
  public void verify(Broker broker) {
    if (!skipped && broker instanceof RemoteBroker remote) {
      remote.skips().noteRun();
    }
    try {
      Uninterrupted.run(broker::verify);
    } catch (AssertionError failure) {
      // A test that stopped at an assumption never meant to reach its faults.
      if (skipped) {
        return;
      }
      attach(failure, broker);
      throw failure;
    } catch (BrokerClosedException closedByTheTest) {
      // Closing has verified it.
    }
  }

  /** It never throws, because nothing may take the place of the failure. */
  public synchronized void attach(Throwable failure, Broker broker) {
    skipped |= Skips.isSkip(failure);
    // A mistake in a declaration says all there is to say, and the test has not run.
    if (failure instanceof SetupException
        || Skips.isSkip(failure)
        || broker instanceof RemoteBroker
        || reported.contains(broker)) {
      return;
    }
    reported.add(broker);
    String text;
    try {
      Report report = broker.report();
      text = report.text() + save(report);
    } catch (BrokerClosedException closedByTheTest) {
      return;
    } catch (RuntimeException e) {
      text = "The broker could not make its report: " + e;
    }
    BrokerReport note = new BrokerReport(text);
    failure.addSuppressed(note);
    if (!List.of(failure.getSuppressed()).contains(note)) {
      otherOutlet.accept(text);
    }
  }

  /** Makes no report of this broker, as the failure is about another run. */
  public synchronized void closeFor(Broker broker) {
    reported.add(broker);
  }

  /** Writes the page, and gives a line break and the line that links it, or nothing. */
  public synchronized String save(Report report) {
    try {
      return ReportFiles.write(report.html(), test, reported.size(), settings)
          .map(file -> "\nTimeline: " + file.toUri())
          .orElse("");

    } catch (IOException | RuntimeException e) {
      return "\nThe timeline could not be written: " + e;
    }
  }
}
