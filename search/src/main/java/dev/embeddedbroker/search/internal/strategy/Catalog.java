package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Lists the faults that could strike the steps of a run, and that a sound application survives. */
public final class Catalog {
  /** Of a long series of requests, this many are struck: the first ones, and some spread evenly. */
  private static final int MOST_OF_A_SERIES = 8;

  private final Set<FaultType> excluded;
  private final Names names;
  private final Surroundings surroundings;
  private final Details details;
  private final boolean skipsTime;
  private final boolean mayStop;
  private final boolean hasInstances;
  private final boolean survivesAProducersTimeOut;

  /** Takes a run with no fault. */
  public Catalog(RunResult run, Names names, Set<FaultType> excluded) {
    Trace clean = run.trace();
    this.skipsTime = run.skippedTime();
    this.excluded = excluded;
    this.names = names;
    this.surroundings = clean.surroundings();
    this.hasInstances = clean.hasInstances();
    // With or without transactions, Streams then loses records by bugs of its own.
    boolean mayBeStreams =
        clean.steps().stream()
            .anyMatch(step -> step.has(Trait.IN_A_GROUP) && !step.has(Trait.ONLY_PLAIN_GROUPS));
    this.survivesAProducersTimeOut =
        !mayBeStreams && clean.steps().stream().anyMatch(step -> step.kind() == StepKind.WRITE);
    boolean mayLoseItsPlace = !excluded.contains(FaultType.EVICT);
    // After a fatal error, only an application that reads its input again can make up for it.
    this.mayStop =
        hasInstances
            && mayLoseItsPlace
            && !excluded.contains(FaultType.CRASH)
            && clean.steps().stream().anyMatch(step -> step.kind() == StepKind.READ);
    this.details = new Details(surroundings, skipsTime, mayLoseItsPlace, mayStop);
  }

  Names names() {
    return names;
  }

  /** Each strike that could come after the trace's last fault, the earliest of a series first. */
  public List<Strike> strikesAfter(Trace trace) {
    Map<Step, List<TracedStep>> bySeries = new LinkedHashMap<>();
    for (TracedStep step : trace.sinceLastFault()) {
      Step series = new Step(step.kind(), names.lasting(step.kind(), step.name()), 0);
      bySeries.computeIfAbsent(series, key -> new ArrayList<>()).add(step);
    }
    List<Strike> strikes = new ArrayList<>();
    bySeries.forEach(
        (series, steps) -> {
          int ordinal = 1;
          for (int index = 0; index < steps.size(); index++) {
            if (isSampled(index, steps.size())) {
              addAll(strikes, steps.get(index), series.at(ordinal));
            }
            ordinal += steps.get(index).count();
          }
          if (mayGetAPartition(series, steps, trace)) {
            // After the last record, since a new partition would move the keys of any further one.
            strikes.add(new Strike(FaultType.ADD_PARTITION, "", true, series.at(ordinal - 1)));
          }
        });
    return strikes;
  }

  /** Faults in a row can outlast a client's retries, though each alone does not. */
  boolean isSurvivable(Schedule schedule) {
    return mayStop
        || schedule.strikes().stream().filter(strike -> strike.seconds() > 0).count() <= 1
        || schedule.strikes().stream().mapToInt(Strike::seconds).sum()
            <= details.longestThatNoClientNotices();
  }

  /** Streams does not survive a new partition, nor does the order of what an application writes. */
  private boolean mayGetAPartition(Step series, List<TracedStep> steps, Trace trace) {
    return series.kind() == StepKind.READ
        && skipsTime
        && trace.faults().isEmpty()
        && !surroundings.reusesTheBroker()
        && !excluded.contains(FaultType.ADD_PARTITION)
        && steps.stream().allMatch(step -> step.has(Trait.ONLY_PLAIN_GROUPS))
        && trace.steps().stream()
            .noneMatch(
                step -> step.kind() == StepKind.WRITE && series.counts(StepKind.READ, step.name()));
  }

  private static boolean isSampled(int index, int size) {
    int half = MOST_OF_A_SERIES / 2;
    return size <= MOST_OF_A_SERIES
        || index < half
        || IntStream.rangeClosed(1, half)
            .anyMatch(part -> index == (long) (size - 1) * part / half);
  }

  private void addAll(List<Strike> strikes, TracedStep seen, Step step) {
    for (FaultType type : FaultType.values()) {
      for (boolean after : new boolean[] {true, false}) {
        if (!excluded.contains(type) && exists(seen, after) && fits(type, seen, step, after)) {
          details
              .of(type, seen, after)
              .forEach(detail -> strikes.add(new Strike(type, detail, after, step)));
        }
      }
    }
  }

  private static boolean exists(TracedStep seen, boolean after) {
    return after
        ? seen.kind() != StepKind.MARKED && seen.kind() != StepKind.SEND
        : seen.kind() != StepKind.READ;
  }

  private boolean fits(FaultType type, TracedStep seen, Step step, boolean after) {
    StepKind kind = seen.kind();
    // Other requests, such as an administrator's, are not safe to send twice.
    if (kind == StepKind.REQUEST && RetriableErrors.at(seen, false).isEmpty()) {
      return false;
    }
    if (seen.has(Trait.CLOSING) && type != FaultType.DISCONNECT && type != FaultType.ERROR) {
      return false;
    }
    if (kind == StepKind.SEND && !(skipsTime && type.lastsOverASend())) {
      return false;
    }
    boolean simulated = skipsTime;
    boolean canHoldThreads = simulated && surroundings.canFreeze() && hasInstances;
    boolean outside = kind.isOutsideKafka();
    boolean request = kind == StepKind.REQUEST;
    boolean read = kind == StepKind.READ;
    boolean beforeWrite = !after && kind == StepKind.WRITE;
    boolean beforeCommit = !after && (kind == StepKind.COMMIT || kind == StepKind.END_TRANSACTION);
    // The moments at which the application has records in hand, or is about to.
    boolean inHand = read || beforeWrite || beforeCommit || outside || kind == StepKind.SEND;
    // An application is idle at a heartbeat, or waits for a step that another fault has struck.
    boolean beforeHeartbeat = simulated && !after && step.isAHeartbeat();
    boolean beforeFetch = request && !after && seen.name().equals("Fetch");
    boolean beforeOffsets = !after && kind == StepKind.COMMIT && !seen.has(Trait.SHARED);
    boolean beforeItsApi = request && !after && type.apis().contains(seen.name());
    boolean inGroup = seen.has(Trait.IN_A_GROUP);
    boolean replicated = seen.has(Trait.REPLICATED);
    // In real time a rebalance costs seconds, so the faults that cause one get fewer places.
    boolean rebalancePlace = inHand && (simulated || kind != StepKind.COMMIT);
    return switch (type) {
      case CRASH ->
          hasInstances && (request ? !after && simulated : after || kind != StepKind.JOIN);
      // A lost answer to a request can leave a member behind whose session must run out.
      case DISCONNECT ->
          !outside && (simulated || (request ? !after : after || kind != StepKind.JOIN));
      case ERROR -> !outside && !read;
      case FAIL -> outside;
      case STALL_AND_CRASH -> hasInstances && (beforeWrite || (outside && !after));
      case ZOMBIE -> hasInstances && inHand;
      case EVICT -> inGroup && (inHand || beforeHeartbeat);
      case RIVAL ->
          seen.has(Trait.OPEN_TO_RIVALS)
              && (rebalancePlace || beforeHeartbeat || (simulated && kind == StepKind.JOIN));
      case SLOW_REBALANCE -> simulated && inGroup && inHand;
      case RESTART -> hasInstances && mayStop && (simulated ? inHand || beforeHeartbeat : read);
      case SECOND_INSTANCE ->
          mayStop
              && (inGroup || seen.has(Trait.IN_A_SHARE_GROUP))
              && (simulated ? inHand || beforeHeartbeat : read);
      case CRASH_LEADER -> replicated && beforeWrite;
      case MOVE_LEADER -> replicated && (read || beforeWrite);
      case MOVE_COORDINATOR -> replicated && beforeCommit && !seen.has(Trait.SHARED);
      // A client's first request is for metadata, so this is an outage while it starts.
      case OUTAGE ->
          !outside
              && (beforeWrite
                  || beforeCommit
                  || (simulated
                      && (read || (!after && request && seen.name().equals("Metadata")))));
      // After a read, a producer may have yet to learn of its topic. After a transaction's commit,
      // Spring Kafka repeats its records by a bug of its own.
      case CUT_OFF ->
          simulated
              && mayStop
              && survivesAProducersTimeOut
              && (read || kind == StepKind.WRITE || (!after && kind == StepKind.END_TRANSACTION));
      case UNAVAILABLE ->
          simulated
              && mayStop
              && (beforeOffsets || beforeItsApi)
              && (survivesAProducersTimeOut || !isAProducers(seen));
      case STALL -> simulated && !(after && (request || kind == StepKind.JOIN));
      case PAUSE -> canHoldThreads && inHand;
      case LATE_POLL -> canHoldThreads && read;
      case SLOW_THREAD ->
          canHoldThreads && (read || beforeCommit || (after && kind == StepKind.WRITE));
      case LATE ->
          simulated
              && (beforeWrite || (!after && kind == StepKind.END_TRANSACTION))
              && !seen.has(Trait.OLD_TRANSACTION_PROTOCOL);
      case TOO_LARGE, TOO_LARGE_AND_CRASH -> simulated && mayStop && beforeWrite;
      case DENIED -> simulated && mayStop && (beforeWrite || beforeOffsets || beforeItsApi);
      case HOLD_BACK, WARM_UP -> simulated && beforeFetch && isFirstFetch(step);
      case TRICKLE -> request && !after && seen.name().endsWith("Fetch") && isFirstFetch(step);
      case REGISTRY_OUTAGE -> surroundings.hasRegistry() && mayStop && read;
      // A new partition has a place of its own, and the other one is a bug of Kafka's own
      // (KAFKA-15591).
      case ADD_PARTITION, LATE_LEADER -> false;
    };
  }

  private static boolean isAProducers(TracedStep step) {
    return step.has(Trait.TRANSACTIONAL) || step.name().equals("InitProducerId");
  }

  private static boolean isFirstFetch(Step step) {
    return step.ordinal() == 1 && !step.name().equals("OffsetFetch");
  }
}
