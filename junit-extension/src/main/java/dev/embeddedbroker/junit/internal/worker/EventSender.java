package dev.embeddedbroker.junit.internal.worker;

import java.util.LinkedHashMap;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Tells the parent how the tests go. A search is one test there, so its runs are left out. */
final class EventSender implements TestExecutionListener {
  private final Parent parent;
  private final Set<String> searches;

  EventSender(Parent parent, Set<String> searches) {
    this.parent = parent;
    this.searches = searches;
  }

  static boolean isRun(TestIdentifier test, Set<String> searches) {
    return test.getParentId().filter(searches::contains).isPresent();
  }

  @Override
  public void dynamicTestRegistered(TestIdentifier test) {
    send(
        test,
        new Message.Registered(
            test.getUniqueId(),
            test.getParentId().orElseThrow(),
            test.getDisplayName(),
            test.getLegacyReportingName(),
            test.getType(),
            Set.copyOf(test.getTags()),
            test.getSource().orElse(null)));
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    send(test, new Message.Started(test.getUniqueId()));
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    send(test, new Message.Skipped(test.getUniqueId(), reason));
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    send(
        test,
        new Message.Finished(
            test.getUniqueId(),
            result.getStatus(),
            result.getThrowable().map(Thrown::new).orElse(null)));
  }

  @Override
  public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
    send(
        test, new Message.Entry(test.getUniqueId(), new LinkedHashMap<>(entry.getKeyValuePairs())));
  }

  private void send(TestIdentifier test, Message message) {
    if (!isRun(test, searches)) {
      parent.send(message);
    }
  }
}
