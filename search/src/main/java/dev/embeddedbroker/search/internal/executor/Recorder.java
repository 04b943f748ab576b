package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Hooks;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.hooks.SkippedRecords;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.Skip;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedFault;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes the trace of a run. Use it only on the broker's thread. */
final class Recorder {
  private static final int MOST_STEPS = 50_000;
  private static final int MOST_OF_AN_API = 3;

  final List<Entry> steps = new ArrayList<>();
  private final List<TracedFault> faults = new ArrayList<>();
  private final List<InstanceEvent> events = new ArrayList<>();
  private final List<Skip> skips = new ArrayList<>();
  private final Set<Integer> timeouts = new TreeSet<>();
  private final Map<Optional<Instance>, Activity> activities = new HashMap<>();
  private final Map<String, Integer> requestsByApi = new HashMap<>();
  private final Hooks hooks;
  private OptionalLong startedAt = OptionalLong.empty();
  private int instances;
  private boolean canFreeze;
  private boolean owesACommit;
  private boolean warmingUp;
  private volatile boolean leftKafka;
  private volatile int changes;
  private volatile int changesAtLastStop = -1;
  private volatile int work;

  /** A step whose end is not known yet. */
  static final class Entry {
    final TracedStep begun;
    String outcome = TracedStep.NO_ANSWER;
    List<RecordRef> records;

    Entry(TracedStep begun) {
      this.begun = begun;
      this.records = begun.records();
    }

    TracedStep ended() {
      return new TracedStep(
          begun.kind(),
          begun.name(),
          begun.count(),
          begun.instance(),
          begun.atMillis(),
          begun.faultsBefore(),
          outcome,
          begun.traits(),
          List.copyOf(records));
    }
  }

  Recorder(Hooks hooks) {
    this.hooks = hooks;
  }

  /** Since the start of the run. */
  long now() {
    long now = hooks.controls().now();
    startedAt = OptionalLong.of(startedAt.orElse(now));
    return now - startedAt.getAsLong();
  }

  /** Grows with each step that is more than a mere request. Any thread may ask. */
  int changes() {
    return changes;
  }

  /** Grows with each step that a test could be waiting for. Any thread may ask. */
  int work() {
    return work;
  }

  /** Whether records have been read since the last commit. */
  boolean owesACommit() {
    return owesACommit;
  }

  boolean anyCrashed() {
    return events.stream().anyMatch(event -> event.kind() == InstanceEvent.Kind.CRASHED);
  }

  boolean isWarmingUp() {
    return warmingUp;
  }

  void setWarmingUp(boolean on) {
    warmingUp = on;
    requestsByApi.clear();
  }

  int struck() {
    return faults.size();
  }

  Activity of(@Nullable Instance instance) {
    return activities.computeIfAbsent(
        Optional.ofNullable(instance),
        key -> {
          canFreeze |= instance != null && instance.canFreeze();
          return new Activity(instance == null ? 0 : ++instances);
        });
  }

  void arrived(Exchange exchange) {
    long now = now();
    of(exchange.instance()).arrived(exchange, now);
    timeouts.addAll(exchange.timeoutsMillis());
    for (SkippedRecords skip : exchange.skips()) {
      PartitionId id = skip.partition();
      skips.add(new Skip(skip.group(), id.topic(), id.partition(), skip.from(), skip.until(), now));
    }
  }

  /** Whether a request of this API is still worth an entry, since most APIs come without end. */
  boolean wantsRequest(String api) {
    return requestsByApi.merge(api, 1, Integer::sum) <= MOST_OF_AN_API;
  }

  Entry add(
      StepKind kind,
      String name,
      int count,
      @Nullable Instance instance,
      Set<Trait> ofRequest,
      List<RecordRef> records) {
    Set<Trait> traits = new HashSet<>(ofRequest);
    List<Controls.GroupView> groups = hooks.controls().groupsOf(instance);
    if (!groups.isEmpty() && groups.stream().allMatch(Controls.GroupView::isOpenToRivals)) {
      traits.add(Trait.ONLY_PLAIN_GROUPS);
    }
    for (Controls.GroupView group : groups) {
      traits.add(group.isShareGroup() ? Trait.IN_A_SHARE_GROUP : Trait.IN_A_GROUP);
      if (group.isOpenToRivals()) {
        traits.add(Trait.OPEN_TO_RIVALS);
      }
    }
    if (of(instance).isZombie) {
      traits.add(Trait.ZOMBIE);
    }
    if (warmingUp) {
      traits.add(Trait.WARM_UP);
    }
    Entry entry =
        new Entry(
            new TracedStep(
                kind, name, count, of(instance).number, now(), struck(), "", traits, records));
    if (steps.size() < MOST_STEPS) {
      steps.add(entry);
    }
    changes += kind.isBackground() ? 0 : 1;
    if (kind.isOutsideKafka()) {
      leftKafka = true;
    }
    work += kind.isWork() ? 1 : 0;
    owesACommit = kind == StepKind.READ || (owesACommit && kind != StepKind.COMMIT);
    return entry;
  }

  boolean hasStepsOutsideKafka() {
    return leftKafka;
  }

  /** Returns its number, from 0. */
  int struck(Strike strike, Entry entry) {
    if (steps.lastIndexOf(entry) < 0) {
      steps.add(entry);
    }
    faults.add(
        new TracedFault(
            strike, entry.begun.instance(), steps.lastIndexOf(entry), now(), now(), Map.of()));
    requestsByApi.clear();
    return faults.size() - 1;
  }

  void healed(int number, Map<String, List<StackTraceElement>> stacks) {
    TracedFault fault = faults.get(number);
    faults.set(
        number,
        new TracedFault(
            fault.strike(), fault.instance(), fault.stepIndex(), fault.atMillis(), now(), stacks));
  }

  void note(Instance instance, InstanceEvent.Kind kind) {
    events.add(new InstanceEvent(of(instance).number, kind, now()));
    changes++;
    if (kind != InstanceEvent.Kind.STARTED && kind != InstanceEvent.Kind.WOKE) {
      changesAtLastStop = changes;
    }
  }

  /**
   * Whether an instance has ended or frozen since {@link #changes} was that. Any thread may ask.
   */
  boolean anyStoppedSince(int earlierChanges) {
    return changesAtLastStop > earlierChanges;
  }

  /** What came before the test's first instance was the test's own doing. */
  void forgetStepsSoFar() {
    if (faults.isEmpty()) {
      steps.clear();
      requestsByApi.clear();
      timeouts.clear();
    }
  }

  Trace trace(boolean hasRegistry) {
    return new Trace(
        steps.stream().map(Entry::ended).toList(),
        List.copyOf(faults),
        List.copyOf(events),
        List.copyOf(skips),
        List.of(),
        List.of(),
        new Surroundings(
            hooks.skipsTime(),
            canFreeze,
            hasRegistry,
            hooks.hasUsedAnotherProcess(),
            hooks.isReused(),
            Set.copyOf(timeouts)),
        now());
  }
}
