package dev.embeddedbroker.search.internal.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.Output;
import dev.embeddedbroker.search.internal.trace.Patience;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FactsTest {
  private static final String INPUT = "orders a=5 b=5";

  @Test
  void sumsThatDoubledAreNotCalledLost() {
    assertThat(facts("sums-0@1 is wrong", "sums a=5 b=5", INPUT, "sums a=10 b=5"))
        .containsExactly(
            "In \"sums\", only with the fault: a=10.",
            "In \"sums\", less often than with no fault: a=5.");
  }

  @Test
  void repeatInATopicThatTheFailureIsNotAboutIsLeftOut() {
    assertThat(facts("charged twice", "events a=ok", INPUT, "events a=ok a=ok")).isEmpty();
    assertThat(facts("\"events\" has 2", "events a=ok", INPUT, "events a=ok a=ok"))
        .containsExactly("In \"events\", more often than with no fault: a=ok.");
  }

  @Test
  void outputOfInputThatTheTestNeverSentIsNotMissed() {
    assertThat(facts("\"invoices\" is wrong", "invoices a=x b=x", "orders a=5", "invoices a=x a=x"))
        .isEmpty();
  }

  @Test
  void outputThatDiffersWithNoFaultIsNotCompared() {
    RunResult failed = failed("\"stamps\" is wrong", trace(INPUT, "stamps a=3"));
    assertThat(Facts.of(failed, trace(INPUT, "stamps a=1"), trace(INPUT, "stamps a=2"))).isEmpty();
  }

  @Test
  void recordThatTwoGroupsReadWasNotDeliveredAgain() {
    Trace usual = reading(0, 0, 1, 1);
    assertThat(Facts.of(failed("wrong", reading(2, 2, 3, 3, 3)), usual, usual))
        .containsExactly("Delivered more than once: orders-0@3 (key a).");
  }

  private static Trace reading(int... offsets) {
    List<TracedStep> steps =
        IntStream.of(offsets)
            .mapToObj(offset -> List.of(new RecordRef("orders", 0, offset, "a")))
            .map(read -> new TracedStep(StepKind.READ, "orders", 1, 1, 0, 0, "", Set.of(), read))
            .toList();
    return new Trace(
        steps, List.of(), List.of(), List.of(), List.of(), List.of(), Surroundings.UNKNOWN, 0);
  }

  private static List<String> facts(String failure, String usual, String input, String output) {
    return Facts.of(
        failed(failure, trace(input, output)), trace(INPUT, usual), trace(INPUT, usual));
  }

  private static RunResult failed(String text, Trace trace) {
    RunRequest request =
        new RunRequest(1, "", Schedule.NO_FAULT, 1, true, true, List.of(), Patience.NONE);
    return new RunResult(request, RunResult.Ending.FAILED, Failure.of("", text), trace, "", 0);
  }

  private static Trace trace(String input, String output) {
    return new Trace(
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        records(input),
        records(output),
        Surroundings.UNKNOWN,
        0);
  }

  private static List<Output> records(String text) {
    String[] words = text.split(" ");
    return IntStream.range(1, words.length)
        .mapToObj(
            index ->
                new Output(
                    new RecordRef(words[0], 0, index, words[index].split("=")[0]),
                    words[index].split("=")[1]))
        .toList();
  }
}
