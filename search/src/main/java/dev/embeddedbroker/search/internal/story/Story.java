package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.story.Event.Kind;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.Skip;
import dev.embeddedbroker.search.internal.trace.TracedFault;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one run did with one record. A step that names no record, such as a database write, belongs
 * to the story if its instance had the record in hand, and like ones share a line.
 */
final class Story {
  private final Ledger run;
  private final @Nullable RecordRef record;
  private final boolean showsKeys;
  private final List<Event> events = new ArrayList<>();

  /** What is known by its time alone, the earliest first. */
  private final List<Due> due = new ArrayList<>();

  /** The instances that have the record in hand, and how many they have read along with it. */
  private final Map<Integer, Integer> holding = new HashMap<>();

  private final Set<Integer> committed = new HashSet<>();
  private final Set<List<Object>> deliveries = new HashSet<>();
  private final Map<String, Set<Ledger.Position>> stored = new HashMap<>();

  /** The lines from this one on may stand for further steps. */
  private int openFrom;

  /**
   * @param enables the instance that can take steps only after it, or -1
   * @param line is asked at its turn, since whether it is a repeat depends on what came before
   */
  private record Due(long atMillis, int enables, Supplier<Event> line) {}

  Story(Ledger run, @Nullable RecordRef record, boolean showsKeys) {
    this.run = run;
    this.record = record;
    this.showsKeys = showsKeys;
  }

  static boolean passes(Skip skip, RecordRef record) {
    return skip.topic().equals(record.topic())
        && skip.partition() == record.partition()
        && skip.from() <= record.offset()
        && record.offset() < skip.until();
  }

  List<Event> events() {
    run.trace
        .instances()
        .forEach(event -> lineOf(event).ifPresent(line -> schedule(line, event.atMillis())));
    for (Skip skip : run.trace.skips()) {
      if (record != null && passes(skip, record)) {
        String text = "had no commit to go by, and skipped " + Suspect.nameOf(record);
        schedule(
            new Event(Kind.SKIPPED, newestAt(skip.atMillis()), Event.KAFKA, text, 1),
            skip.atMillis());
      }
    }
    for (int index = 0; index < run.trace.steps().size(); index++) {
      TracedStep step = run.step(index);
      // A step cannot come before its instance has started or woken, even in the same millisecond.
      long until =
          due.stream()
                  .anyMatch(
                      each -> each.atMillis == step.atMillis() && each.enables == step.instance())
              ? step.atMillis() + 1
              : step.atMillis();
      while (!due.isEmpty() && due.get(0).atMillis() < until) {
        add(due.remove(0).line.get());
      }
      tell(index);
    }
    due.forEach(each -> add(each.line.get()));
    return List.copyOf(events);
  }

  private void tell(int index) {
    TracedStep step = run.step(index);
    Optional<RecordRef> own =
        step.records().stream().filter(each -> isOurs(step, each)).findFirst();
    Optional<TracedFault> fault = run.faultAt(index);
    follow(step, own.isPresent());
    if (fault.isPresent()) {
      tellStruck(index, own, fault.get());
    } else if (own.isPresent()) {
      add(lineOf(index, own));
    } else if (mayBeOurs(step) || wasRefused(step)) {
      merge(lineOf(index, own));
    }
  }

  private void tellStruck(int index, Optional<RecordRef> own, TracedFault fault) {
    TracedStep step = run.step(index);
    Strike strike = fault.strike();
    if (strike.after() || step.kind() == StepKind.MARKED) {
      add(lineOf(index, own));
    } else if (step.kind() != StepKind.SEND) {
      add(
          new Event(
              Kind.IN_VAIN,
              step.instance(),
              Phrases.party(step),
              "was about to " + Phrases.toDo(step, own),
              1));
      boolean answered =
          !step.outcome().equals(TracedStep.NO_ANSWER)
              && !step.outcome().equals(TracedStep.DROPPED);
      boolean isTheFault = strike.type() == FaultType.ERROR || strike.type() == FaultType.FAIL;
      if (run.tookEffect(index) || (answered && !isTheFault)) {
        schedule(new Due(releasedAt(fault), -1, () -> lineOf(index, own)));
      }
    }
    add(Phrases.lineOf(fault, step.instance()));
  }

  /** When a step that a fault had held went on. */
  private long releasedAt(TracedFault fault) {
    return run.trace.instances().stream()
        .filter(
            event ->
                event.kind() == InstanceEvent.Kind.WOKE && event.instance() == fault.instance())
        .mapToLong(InstanceEvent::atMillis)
        .filter(at -> at >= fault.atMillis())
        .findFirst()
        .orElse(
            fault.atMillis()
                + 1000L * fault.strike().seconds()
                - (fault.strike().seconds() == 0 ? 1 : 0));
  }

  /** An instance has the record in hand from its read until the first read after its commit. */
  private void follow(TracedStep step, boolean ours) {
    if (step.kind() == StepKind.READ && ours) {
      holding.put(step.instance(), step.count());
      committed.remove(step.instance());
    } else if (step.kind() == StepKind.READ && committed.remove(step.instance())) {
      holding.remove(step.instance());
    } else if (step.kind() == StepKind.READ) {
      holding.computeIfPresent(step.instance(), (instance, count) -> count + step.count());
    } else if (step.kind() == StepKind.COMMIT && ours && step.outcome().isEmpty()) {
      committed.add(step.instance());
    }
  }

  private boolean isOurs(TracedStep step, RecordRef other) {
    if (record == null) {
      return false;
    }
    if (run.isInput(other)) {
      return Ledger.Position.of(other).equals(Ledger.Position.of(record));
    }
    return record.key() != null
        && Objects.equals(record.key(), run.keyOf(other))
        && (run.inputsWith(record.key()).size() <= 1 || holding.containsKey(step.instance()));
  }

  /** What the application did about a refusal may be why the record was never reached. */
  private static boolean wasRefused(TracedStep step) {
    boolean movesRecords = step.kind() != StepKind.REQUEST && step.kind() != StepKind.JOIN;
    return movesRecords
        && step.faultsBefore() > 0
        && !step.outcome().isEmpty()
        && !step.outcome().equals(TracedStep.NO_ANSWER);
  }

  private boolean mayBeOurs(TracedStep step) {
    boolean inHand = record == null || !run.isInput(record) || holding.containsKey(step.instance());
    return switch (step.kind()) {
      case WRITE -> inHand && !showsKeys;
      case READ, COMMIT -> record == null;
      case JOIN, REQUEST, SEND -> false;
      default -> inHand;
    };
  }

  private Event lineOf(int index, Optional<RecordRef> own) {
    TracedStep step = run.step(index);
    boolean read = step.kind() == StepKind.READ;
    // The fault's own line says what became of the answer.
    boolean served = read && run.faultAt(index).isPresent();
    if (!run.tookEffect(index) && !served) {
      String text = "tried to " + Phrases.toDo(step, own) + ": " + Words.plain(step.outcome());
      return new Event(Kind.IN_VAIN, step.instance(), Phrases.party(step), text, 1);
    }
    boolean again = own.isPresent() && run.tookEffect(index) && isRepeat(step, own.get());
    Kind kind =
        read ? again ? Kind.RECEIVED_AGAIN : Kind.RECEIVED : again ? Kind.SENT_AGAIN : Kind.SENT;
    String text =
        (read && !run.tookEffect(index)
                ? "was being sent " + Phrases.object(step, own)
                : Phrases.done(step, own))
            + own.filter(other -> step.kind() == StepKind.COMMIT && !run.isInput(other))
                .map(other -> " in " + Words.quoted(other.topic()))
                .orElse("")
            + (again ? " again" : "")
            + (step.kind() != StepKind.END_TRANSACTION && step.has(Trait.TRANSACTIONAL)
                ? ", in a transaction"
                : "");
    // One batch may hold the record twice.
    long copies =
        step.kind() == StepKind.WRITE
            ? step.records().stream().filter(other -> isOurs(step, other)).count()
            : 1;
    return new Event(kind, step.instance(), Phrases.party(step), text, (int) Math.max(1, copies));
  }

  private boolean isRepeat(TracedStep step, RecordRef own) {
    Ledger.Position position = Ledger.Position.of(own);
    if (step.kind() == StepKind.READ) {
      return !deliveries.add(List.of(step.name(), position));
    }
    // Kafka stores the retry of an idempotent producer where it has stored the first try.
    Set<Ledger.Position> places = stored.computeIfAbsent(step.name(), topic -> new HashSet<>());
    return step.kind() == StepKind.WRITE
        && places.add(position)
        && places.size() > 1
        && run.inputsWith(own.key()).size() <= 1;
  }

  private Optional<Event> lineOf(InstanceEvent event) {
    List<TracedFault> before =
        run.trace.faults().stream().filter(fault -> fault.atMillis() <= event.atMillis()).toList();
    boolean toldByItsFault =
        before.stream()
            .anyMatch(
                fault ->
                    fault.strike().type() == FaultType.CRASH
                        && fault.instance() == event.instance());
    boolean othersGoOn =
        run.trace.steps().stream()
            .anyMatch(step -> step.atMillis() > event.atMillis() && step.kind().isWork());
    return switch (event.kind()) {
      case STARTED -> line(event, Kind.STARTED, "started").filter(any -> !before.isEmpty());
      case FROZE -> Optional.empty();
      case WOKE -> line(event, Kind.WOKE, "woke up");
      case CRASHED ->
          line(event, Kind.CRASHED, "crashed")
              .filter(any -> !toldByItsFault && run.crashed(event.instance()));
      case CLOSED -> line(event, Kind.ENDED, "shut down").filter(any -> othersGoOn);
      case EXITED -> line(event, Kind.ENDED, "gave up");
    };
  }

  private static Optional<Event> line(InstanceEvent event, Kind kind, String text) {
    return Optional.of(new Event(kind, event.instance(), "", text, 1));
  }

  private int newestAt(long millis) {
    return run.trace.steps().stream()
        .filter(step -> step.atMillis() <= millis)
        .mapToInt(TracedStep::instance)
        .max()
        .orElse(0);
  }

  private void schedule(Event event, long atMillis) {
    boolean enables = event.kind() == Kind.STARTED || event.kind() == Kind.WOKE;
    schedule(new Due(atMillis, enables ? event.instance() : -1, () -> event));
  }

  private void schedule(Due next) {
    due.add(next);
    due.sort(Comparator.comparingLong(Due::atMillis));
  }

  private void add(Event event) {
    events.add(event);
    openFrom = events.size();
  }

  private void merge(Event event) {
    for (int index = openFrom; index < events.size(); index++) {
      Event earlier = events.get(index);
      if (earlier.instance() == event.instance() && earlier.text().equals(event.text())) {
        events.set(index, earlier.onceMore(holding.getOrDefault(event.instance(), 1)));
        return;
      }
    }
    events.add(event);
  }
}
