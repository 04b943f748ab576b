package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.opentest4j.TestAbortedException;

/** Gives a failed test or class one report of each of its brokers. */
final class FailureReports {
  private final ExtensionContext context;
  private final List<Broker> reported = new ArrayList<>();

  private FailureReports(ExtensionContext context) {
    this.context = context;
  }

  /** It never throws, because nothing may take the place of the failure. */
  static void attach(Throwable failure, Broker broker, ExtensionContext context) {
    // A mistake in a declaration says all there is to say, and the test has not run.
    boolean misdeclared =
        failure instanceof ExtensionConfigurationException
            || failure instanceof ParameterResolutionException;
    if (!misdeclared && !isAbort(failure)) {
      Stores.keep(context, FailureReports.class, () -> new FailureReports(context))
          .attach(failure, broker);
    }
  }

  /** What verifies the broker at the end of a test, and reports if that fails. */
  static Runnable verifier(Broker broker, ExtensionContext context) {
    // A store that is closing cannot be read.
    FailureReports reports =
        Stores.keep(context, FailureReports.class, () -> new FailureReports(context));
    return () -> reports.verify(broker);
  }

  private void verify(Broker broker) {
    // A test that timed out leaves its thread interrupted.
    boolean interrupted = Thread.interrupted();
    try {
      broker.verify();
    } catch (AssertionError failure) {
      attach(failure, broker);
      throw failure;
    } catch (IllegalStateException failure) {
      // A test may close its broker itself, which has verified it.
      if (!isClosed(failure)) {
        throw failure;
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void attach(Throwable failure, Broker broker) {
    if (reported.contains(broker)) {
      return;
    }
    reported.add(broker);
    String text;
    try {
      Report report = broker.report();
      text = report.text() + save(report);
    } catch (TestAbortedException | UnsupportedOperationException realTarget) {
      return;
    } catch (RuntimeException e) {
      if (isClosed(e)) {
        return;
      }
      text = "The broker could not make its report: " + e;
    }
    BrokerReport note = new BrokerReport(text);
    failure.addSuppressed(note);
    if (!List.of(failure.getSuppressed()).contains(note)) {
      // Some throwables take no suppressed ones.
      context.publishReportEntry("embedded-broker", text);
    }
  }

  private String save(Report report) {
    try {
      return ReportFiles.write(report.html(), context, reported.size())
          .map(file -> "\nTimeline: " + file.toUri())
          .orElse("");
    } catch (IOException | RuntimeException e) {
      return "\nThe timeline could not be written: " + e;
    }
  }

  private static boolean isClosed(RuntimeException failure) {
    return failure instanceof IllegalStateException
        && "The broker is closed".equals(failure.getMessage());
  }

  /** Jupiter takes JUnit 4's failed assumptions for aborts too. */
  private static boolean isAbort(Throwable failure) {
    for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
      if (type == TestAbortedException.class
          || type.getName().equals("org.junit.internal.AssumptionViolatedException")) {
        return true;
      }
    }
    return false;
  }
}
