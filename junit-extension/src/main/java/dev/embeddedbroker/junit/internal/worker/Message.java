package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;

/** What a worker and its parent tell each other. Tests are named by Jupiter's unique ids. */
public sealed interface Message extends Serializable {
  /** From the parent: run these tests of one class, of which some are searches. */
  record Execute(
      List<String> tests,
      Set<String> searches,
      Map<String, String> parameters,
      Map<String, String> properties)
      implements Message {}

  /** From the parent, in answer to {@link WantsRun}. Null ends the search. */
  record NextRun(@Nullable RunRequest request) implements Message {}

  record Registered(
      String id,
      String parent,
      String name,
      String legacyName,
      TestDescriptor.Type type,
      Set<TestTag> tags,
      @Nullable TestSource source)
      implements Message {}

  record Started(String id) implements Message {}

  record Skipped(String id, String reason) implements Message {}

  record Finished(String id, TestExecutionResult.Status status, @Nullable Thrown thrown)
      implements Message {}

  record Entry(String id, Map<String, String> values) implements Message {}

  record Output(boolean error, String text) implements Message {}

  record WantsRun() implements Message {}

  record RunEnded(RunResult result) implements Message {}

  /** All that it was asked to run has ended. */
  record Done() implements Message {}

  /** It has kept too much of earlier runs, and ends before the next. */
  record Retired() implements Message {}

  /** It has ended, or is about to, in the middle of whatever it ran. */
  record Lost(Thrown why, boolean outOfSimulatedTime) implements Message {}
}
