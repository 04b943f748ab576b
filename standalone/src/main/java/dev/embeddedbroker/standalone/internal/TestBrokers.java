package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.standalone.internal.control.Brokers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Keeps the reports of the brokers that tests have closed, for when the command fails. Only a test
 * knows whether it failed, so where it does not say, the latest reports are kept.
 */
final class TestBrokers implements Brokers.Listener {
  private static final int MOST = 50;
  private static final int MOST_IN_FULL = 3;

  private final List<Kept> failed = new ArrayList<>();
  private final ArrayDeque<Kept> unknown = new ArrayDeque<>();
  private int leftOut;
  private boolean anyClosed;

  private record Kept(Brokers.Label label, Report report) {}

  @Override
  public void closing(Brokers.Label label, Brokers.Verdict verdict, Supplier<Report> report) {
    Kept kept = verdict == Brokers.Verdict.PASSED ? null : new Kept(label, report.get());
    synchronized (this) {
      anyClosed = true;
      if (kept == null) {
        return;
      }
      if (verdict == Brokers.Verdict.UNKNOWN) {
        unknown.add(kept);
        if (unknown.size() > MOST) {
          unknown.remove();
          leftOut++;
        }
      } else if (failed.size() < MOST) {
        failed.add(kept);
      } else {
        leftOut++;
      }
    }
  }

  synchronized boolean anyClosed() {
    return anyClosed;
  }

  /** Takes what writes a report's page, and gives the line that links it. */
  synchronized List<String> describe(BiFunction<Brokers.Label, Report, String> save) {
    List<String> lines = new ArrayList<>();
    List<Kept> all = new ArrayList<>(failed);
    all.addAll(unknown);
    int inFull = all.size() <= MOST_IN_FULL ? all.size() : Math.min(MOST_IN_FULL, failed.size());
    for (int i = 0; i < all.size(); i++) {
      Kept kept = all.get(i);
      String link = save.apply(kept.label, kept.report);
      if (i < inFull) {
        lines.add(kept.label + ": " + kept.report.text() + link);
      } else if (!link.isEmpty()) {
        lines.add(kept.label + ": " + link.strip());
      }
    }
    if (leftOut > 0) {
      lines.add("The reports of " + Words.count(leftOut, "more broker") + " were not kept.");
    }
    if (inFull < all.size() && !unknown.isEmpty()) {
      lines.add(
          "To get only the reports of tests that fail, close each broker with ?failed=true or ?failed=false.");
    }
    return lines;
  }
}
