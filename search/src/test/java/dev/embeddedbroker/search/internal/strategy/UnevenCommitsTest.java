package dev.embeddedbroker.search.internal.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedFault;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * In a run's script, w2 writes two records, c2 commits two, x2 fails to write two, e ends a
 * transaction, a aborts one, and ! is the fault.
 */
class UnevenCommitsTest {
  private static final Schedule FAULT = Schedule.parse("evict before write:out#1");
  private static final List<Strike> CRASHES =
      Schedule.parse("crash after commit:g#1, then crash after end-transaction#1").strikes();

  @ParameterizedTest
  @CsvSource({
    "w4 c4, ! w2 c4 w2, commit:g#1",
    "w4 c4, ! w1 c1 w1 c1 x2 c2 w2, commit:g#3",
    "w8 c4, w2 c1 ! w4 c3 w2, commit:g#1",
    "w4 c4 e, ! w2 c2 e w1 c2 e w1 e, end-transaction#2",
    "w4 c4 e, ! w4 c2 e c2 e, end-transaction#1"
  })
  void crashFollowsTheFirstCommitThatIsOutOfStep(String clean, String faulty, String step) {
    assertThat(crashAfter(clean, faulty, CRASHES)).contains(FAULT + ", then crash after " + step);
  }

  @ParameterizedTest
  @CsvSource({
    "w4 c4, ! w4 w4 c4",
    "w4 c4, ! x4 w4 c2 c2",
    "w4 c4, w2 c4 ! w2",
    "c4 w4, ! c4 w4",
    "w4 c4 e, ! w4 c4 a w4 c4 e"
  })
  void noCrashFollowsRepeatedWorkOrWhatIsUsual(String clean, String faulty) {
    assertThat(crashAfter(clean, faulty, CRASHES)).isEmpty();
  }

  @Test
  void applicationThatMayNotCrashGetsNone() {
    assertThat(crashAfter("w4 c4", "! c4 w4", FAULT.strikes())).isEmpty();
  }

  private static Optional<String> crashAfter(String clean, String faulty, List<Strike> possible) {
    UnevenCommits commits = new UnevenCommits(trace(clean), new Names(List.of()), new Random(1));
    commits.learn(FAULT, trace(faulty), possible);
    return commits.crashes.take(any -> true).map(Schedule::toString);
  }

  private static Trace trace(String script) {
    Set<Trait> traits = script.contains("e") ? Set.of(Trait.TRANSACTIONAL) : Set.of();
    List<TracedStep> steps = new ArrayList<>();
    List<TracedFault> faults = new ArrayList<>();
    for (String word : script.split(" ")) {
      if (word.equals("!")) {
        faults.add(new TracedFault(FAULT.strikes().get(0), 1, steps.size(), 0, 0, Map.of()));
      } else {
        steps.add(step(word, faults.size(), traits));
      }
    }
    return new Trace(
        steps, faults, List.of(), List.of(), List.of(), List.of(), Surroundings.UNKNOWN, 0);
  }

  private static TracedStep step(String word, int faults, Set<Trait> traits) {
    Map.Entry<StepKind, String> series =
        switch (word.charAt(0)) {
          case 'c' -> Map.entry(StepKind.COMMIT, "g");
          case 'e' -> Map.entry(StepKind.END_TRANSACTION, "");
          case 'a' -> Map.entry(StepKind.REQUEST, "EndTxn");
          default -> Map.entry(StepKind.WRITE, "out");
        };
    int count = word.length() == 1 ? 1 : Integer.parseInt(word.substring(1));
    String outcome = word.startsWith("x") ? TracedStep.NO_ANSWER : "";
    return new TracedStep(
        series.getKey(), series.getValue(), count, 1, 0, faults, outcome, traits, List.of());
  }
}
