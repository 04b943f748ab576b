package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.Output;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedFault;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A detailed trace, indexed by record. Steps are known by their place in the trace. */
final class Ledger {
  private static final int SHORTEST_CUT_KEY = 25;

  final Trace trace;

  /** If the application writes to every topic that it reads, these are all that it read. */
  private final Map<Position, Output> inputs = new LinkedHashMap<>();

  private final Map<String, List<RecordRef>> inputsByKey = new HashMap<>();
  private final Map<String, SortedMap<String, Integer>> outputsByKey = new HashMap<>();
  private final Map<Position, String> outputKeys = new HashMap<>();
  private final Map<Position, List<Integer>> reads = new HashMap<>();
  private final Map<Position, Integer> commits = new HashMap<>();
  private final Map<Integer, List<RecordRef>> inTransactionOf = new HashMap<>();
  private final Map<Step, Integer> outsideSteps = new LinkedHashMap<>();

  record Position(String topic, int partition, long offset) {
    static Position of(RecordRef record) {
      return new Position(record.topic(), record.partition(), record.offset());
    }
  }

  Ledger(Trace trace) {
    this.trace = trace;
    trace.inputs().forEach(this::addInput);
    for (Output output : trace.outputs()) {
      String key = output.record().key();
      if (key != null) {
        outputKeys.put(Position.of(output.record()), key);
        outputsByKey
            .computeIfAbsent(key, any -> new TreeMap<>())
            .merge(output.record().topic(), 1, Integer::sum);
      }
    }
    for (int index = 0; index < trace.steps().size(); index++) {
      if (tookEffect(index)) {
        enter(index);
      }
    }
  }

  TracedStep step(int index) {
    return trace.steps().get(index);
  }

  Optional<TracedFault> faultAt(int index) {
    return trace.faults().stream().filter(fault -> fault.stepIndex() == index).findFirst();
  }

  /** A step can take effect though its caller hears otherwise. A read that nobody got has none. */
  boolean tookEffect(int index) {
    TracedStep step = step(index);
    if (step.kind() == StepKind.WRITE) {
      return step.outcome().isEmpty()
          || step.records().stream().anyMatch(record -> record.offset() >= 0);
    }
    return step.outcome().isEmpty()
        || (step.kind() != StepKind.READ
            && faultAt(index).filter(fault -> fault.strike().after()).isPresent());
  }

  /** A step has only the start of a long key. After a loss, its place may hold another record. */
  @Nullable String keyOf(RecordRef record) {
    String start = record.key();
    String whole = outputKeys.get(Position.of(record));
    // The cut may have split the last character.
    return start != null
            && whole != null
            && whole.length() > start.length()
            && start.length() >= SHORTEST_CUT_KEY
            && whole.regionMatches(0, start, 0, start.length() - 1)
        ? whole
        : start;
  }

  List<Output> inputs() {
    return List.copyOf(inputs.values());
  }

  boolean isInput(RecordRef record) {
    return inputs.containsKey(Position.of(record));
  }

  Optional<RecordRef> inputAt(RecordRef place) {
    return Optional.ofNullable(inputs.get(Position.of(place))).map(Output::record);
  }

  List<RecordRef> inputsWith(@Nullable String key) {
    return key == null ? List.of() : inputsByKey.getOrDefault(key, List.of());
  }

  /** How many records with the key each topic that the application wrote holds in the end. */
  SortedMap<String, Integer> outputsWith(@Nullable String key) {
    SortedMap<String, Integer> counts = key == null ? null : outputsByKey.get(key);
    return counts == null ? new TreeMap<>() : counts;
  }

  List<Integer> readsOf(RecordRef record) {
    return reads.getOrDefault(Position.of(record), List.of());
  }

  /** The first commit that covered it. One in a transaction counts when that ends. */
  Optional<Integer> commitOf(RecordRef record) {
    return Optional.ofNullable(commits.get(Position.of(record)));
  }

  /** How often each step outside Kafka took effect. The ordinals are 0. */
  Map<Step, Integer> outsideSteps() {
    return outsideSteps;
  }

  boolean commitsInTransactions() {
    return trace.steps().stream()
        .anyMatch(step -> step.kind() == StepKind.COMMIT && step.has(Trait.TRANSACTIONAL));
  }

  /**
   * The search also ends a zombie with a crash, once that has had its turn. This does not count.
   */
  boolean crashed(int instance) {
    return trace.faults().stream()
            .noneMatch(
                fault -> fault.instance() == instance && fault.strike().type() == FaultType.ZOMBIE)
        && trace.instances().stream()
            .anyMatch(
                event ->
                    event.instance() == instance && event.kind() == InstanceEvent.Kind.CRASHED);
  }

  boolean wasSkipped(RecordRef record) {
    return trace.skips().stream().anyMatch(skip -> Story.passes(skip, record));
  }

  private void enter(int index) {
    TracedStep step = step(index);
    if (step.kind().isOutsideKafka()) {
      outsideSteps.merge(new Step(step.kind(), step.name(), 0), 1, Integer::sum);
    }
    if (step.kind() == StepKind.END_TRANSACTION) {
      inTransactionOf
          .getOrDefault(step.instance(), List.of())
          .forEach(record -> commits.putIfAbsent(Position.of(record), index));
      inTransactionOf.remove(step.instance());
    }
    for (RecordRef record : step.records()) {
      if (step.kind() == StepKind.READ) {
        reads.computeIfAbsent(Position.of(record), any -> new ArrayList<>()).add(index);
        if (trace.inputs().isEmpty()) {
          addInput(new Output(record, null));
        }
      } else if (step.kind() == StepKind.COMMIT && step.has(Trait.TRANSACTIONAL)) {
        inTransactionOf.computeIfAbsent(step.instance(), any -> new ArrayList<>()).add(record);
      } else if (step.kind() == StepKind.COMMIT) {
        commits.putIfAbsent(Position.of(record), index);
      }
    }
  }

  private void addInput(Output input) {
    String key = input.record().key();
    if (inputs.putIfAbsent(Position.of(input.record()), input) == null && key != null) {
      inputsByKey.computeIfAbsent(key, any -> new ArrayList<>()).add(input.record());
    }
  }
}
