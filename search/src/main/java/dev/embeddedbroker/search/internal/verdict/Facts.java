package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.story.Topics;
import dev.embeddedbroker.search.internal.trace.Output;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Skip;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the traces of a finding prove. It draws no conclusion that they leave open. */
final class Facts {
  private static final int SHOWN = 5;

  private Facts() {}

  /** Takes two runs with no fault, since only what they agree on is known to be usual. */
  static List<String> of(RunResult failed, Trace clean, Trace cleanAgain) {
    Trace trace = failed.trace();
    List<String> facts = new ArrayList<>();
    List<RecordRef> again = readMoreOften(trace, clean);
    if (!again.isEmpty()) {
      facts.add("Delivered more than once: " + Words.some(again, SHOWN) + ".");
    }
    // A test that failed halfway has not sent all of its input, and its output says nothing.
    if (contents(trace.inputs()).equals(contents(clean.inputs()))) {
      String said = failed.requireFailure().text();
      Stream.concat(clean.outputs().stream(), trace.outputs().stream())
          .map(output -> output.record().topic())
          .distinct()
          // A difference in a topic that the failure is not about may be harmless.
          .filter(topic -> Topics.isNamedIn(said, topic))
          .filter(topic -> contents(of(clean, topic)).equals(contents(of(cleanAgain, topic))))
          .forEach(topic -> facts.addAll(differences(topic, of(clean, topic), of(trace, topic))));
    }
    return facts;
  }

  /** Names a consumer that started at the end of a partition whose records nobody had finished. */
  static String causeOf(Trace trace) {
    for (Skip skip : trace.skips()) {
      boolean afterAFault =
          !trace.faults().isEmpty() && skip.atMillis() >= trace.faults().get(0).atMillis();
      if (afterAFault && trace.steps().stream().noneMatch(step -> readsAgain(step, skip))) {
        return "Group %s had no commit for %s-%d yet, so its consumer started again at the end, past %s."
                .formatted(
                    Words.quoted(skip.group()),
                    Words.plain(skip.topic()),
                    skip.partition(),
                    Words.count(skip.until() - skip.from(), "record"))
            + "\nThat is what auto.offset.reset=latest does, which is Kafka's default."
            + " Set auto.offset.reset=earliest, or commit each position when its partition is assigned.";
      }
    }
    return "";
  }

  private static boolean readsAgain(TracedStep step, Skip skip) {
    return step.kind() == StepKind.READ
        && step.atMillis() > skip.atMillis()
        && step.records().stream()
            .anyMatch(
                record ->
                    record.topic().equals(skip.topic())
                        && record.partition() == skip.partition()
                        && record.offset() < skip.until());
  }

  /** It compares by topic, because a broker that serves run after run keeps counting offsets. */
  private static List<RecordRef> readMoreOften(Trace trace, Trace clean) {
    Map<String, Long> usual = new HashMap<>();
    readsOf(clean).forEach((record, count) -> usual.merge(record.topic(), count, Math::max));
    return readsOf(trace).entrySet().stream()
        .filter(reads -> reads.getValue() > usual.getOrDefault(reads.getKey().topic(), 1L))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Map<RecordRef, Long> readsOf(Trace trace) {
    return trace.steps().stream()
        .filter(step -> step.kind() == StepKind.READ && step.outcome().isEmpty())
        .flatMap(step -> step.records().stream())
        .collect(
            Collectors.groupingBy(record -> record, LinkedHashMap::new, Collectors.counting()));
  }

  private static List<String> differences(String topic, List<Output> usual, List<Output> now) {
    Map<String, Long> before = contents(usual);
    Map<String, Long> after = contents(now);
    List<String> more = new ArrayList<>();
    List<String> only = new ArrayList<>();
    after.forEach(
        (text, count) -> {
          if (!before.containsKey(text)) {
            only.add(text);
          } else if (count > before.getOrDefault(text, 0L)) {
            more.add(text);
          }
        });
    List<String> fewer =
        before.keySet().stream()
            .filter(text -> after.getOrDefault(text, 0L) < before.getOrDefault(text, 0L))
            .toList();
    String in = "In " + Words.quoted(topic) + ", ";
    List<String> lines = new ArrayList<>();
    if (!more.isEmpty()) {
      lines.add(in + "more often than with no fault: " + Words.some(more, SHOWN) + ".");
    }
    if (!only.isEmpty()) {
      lines.add(in + "only with the fault: " + Words.some(only, SHOWN) + ".");
    }
    if (!fewer.isEmpty()) {
      lines.add(in + "less often than with no fault: " + Words.some(fewer, SHOWN) + ".");
    }
    return lines;
  }

  private static List<Output> of(Trace trace, String topic) {
    return trace.outputs().stream().filter(each -> each.record().topic().equals(topic)).toList();
  }

  private static Map<String, Long> contents(List<Output> records) {
    return records.stream()
        .map(each -> Words.plain(each.record().key() + "=" + each.value()))
        .collect(Collectors.groupingBy(text -> text, LinkedHashMap::new, Collectors.counting()));
  }
}
