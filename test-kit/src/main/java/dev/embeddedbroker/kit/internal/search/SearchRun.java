package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.schedule.Schedule;
import dev.embeddedbroker.internal.schedule.TrialHost;
import dev.embeddedbroker.internal.schedule.TrialPlan;
import dev.embeddedbroker.internal.schedule.TrialResult;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of the test, which an adapter makes on a fresh or emptied broker. */
public final class SearchRun {
  final TrialPlan plan;
  private final String name;
  private final Consumer<Outcome> onEnd;
  private @Nullable Broker broker;
  private @Nullable Function<Optional<Throwable>, TrialResult> trial;

  /** What a run came to. */
  record Outcome(
      Schedule schedule,
      Optional<Throwable> failure,
      TrialResult seen,
      Outputs outputs,
      String timeline) {
    boolean counts() {
      return seen.struck() == schedule.strikes().size() && seen.spoiled().isEmpty();
    }

    boolean blames() {
      return failure.isPresent() && seen.struck() > 0 && seen.spoiled().isEmpty();
    }
  }

  SearchRun(String name, TrialPlan plan, Consumer<Outcome> onEnd) {
    this.name = name;
    this.plan = plan;
    this.onEnd = onEnd;
  }

  public String name() {
    return name;
  }

  /**
   * Call it on the test's thread, before the test. On real Kafka it throws the framework's skip.
   */
  public void begin(Broker fresh) {
    if (fresh instanceof RemoteBroker remote) {
      throw remote.embeddedOnly("A fault search");
    }
    trial = ((TrialHost) fresh).beginTrial(plan);
    broker = fresh;
  }

  public boolean hasBegun() {
    return trial != null;
  }

  /**
   * Verifies the broker, and tells the search. Returns why the run is neither a pass nor a failure,
   * if it is not.
   */
  public Optional<String> end(Optional<Throwable> ofTest, FailureReports reports) {
    Broker ran = Objects.requireNonNull(broker);
    Optional<Throwable> failure = ofTest;
    try {
      ran.verify();
    } catch (AssertionError broken) {
      failure = failure.or(() -> Optional.of(broken));
    }
    TrialResult seen = Objects.requireNonNull(trial).apply(failure);
    failure.ifPresent(thrown -> reports.attach(thrown, ran));
    Outcome outcome =
        new Outcome(
            plan.schedule(), failure, seen, Outputs.of(ran, seen.written()), reports.timeline());
    onEnd.accept(outcome);
    if (failure.isPresent() && seen.spoiled().isEmpty()) {
      return Optional.of(
          "The test failed. The search reports that once it is sure. " + failure.get());
    }
    return outcome.counts()
        ? Optional.empty()
        : Optional.of(
            seen.spoiled().isEmpty()
                ? "The step never came, so the fault did not strike"
                : "The run shows nothing: " + seen.spoiled());
  }
}
