package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** The pairs in which the first fault brings about a state that no ordinary test reaches. */
final class Pairs {
  // After these the member lives on, with whatever it remembers of its partitions.
  private static final Set<FaultType> REBALANCES =
      EnumSet.of(FaultType.RIVAL, FaultType.EVICT, FaultType.SLOW_REBALANCE);
  private static final Set<FaultType> HAND_OVERS =
      EnumSet.of(FaultType.RIVAL, FaultType.EVICT, FaultType.RESTART, FaultType.SECOND_INSTANCE);

  /** A test sends all of its input first, which no application meets in production. */
  final Pool rebalanceWhileInputArrives;

  /** A rebalance that lands in the recovery from another. */
  final Pool secondRebalance;

  /** A request or a step that fails in the recovery from a rebalance. */
  final Pool failureInARebalance;

  /** Partitions change hands while a record is stuck, or waits for its retry. */
  final Pool handOverOfUnfinishedWork;

  /**
   * The same, as it reads what only a fault makes it read, such as a retry topic or a changelog.
   */
  final Pool handOverInARecovery;

  /** A commit that goes too far does no harm as long as the application lives. */
  final Pool crashAfterTheNextCommit;

  /** A fault at a step that only a fault brings about, such as an abort or a dead letter. */
  final Pool atANewStep;

  private final Set<String> usualSeries;
  private final Set<List<String>> kindsAtNewSteps = new HashSet<>();

  Pairs(List<Strike> withNoFault, Random random) {
    rebalanceWhileInputArrives = new Pool(random);
    secondRebalance = new Pool(random);
    failureInARebalance = new Pool(random);
    handOverOfUnfinishedWork = new Pool(random);
    handOverInARecovery = new Pool(random);
    crashAfterTheNextCommit = new Pool(random);
    atANewStep = new Pool(random);
    usualSeries =
        withNoFault.stream().map(strike -> strike.step().series()).collect(Collectors.toSet());
  }

  /** Takes a fault that the application survived, and all that could have struck after it. */
  void learn(Strike first, List<Strike> next) {
    if (LateInput.isAHold(first)) {
      return;
    }
    for (Strike second : next) {
      Schedule pair = Schedule.of(first, second);
      StepKind place = second.step().kind();
      String series = second.step().series();
      boolean atOnce = second.step().ordinal() == 1;
      if (atOnce && leavesARecordUnfinished(first) && takesPartitionsAway(first, second)) {
        handOverOfUnfinishedWork.add(List.of(first.type(), second.type(), place), pair);
      } else if (atOnce
          && place == StepKind.READ
          && !usualSeries.contains(series)
          && (isRebalance(second) || HAND_OVERS.contains(second.type()))) {
        handOverInARecovery.add(second.type(), pair);
      } else if (!usualSeries.contains(series)) {
        if (atOnce
            && !(second.step().isAHeartbeat() && HAND_OVERS.contains(second.type()))
            && kindsAtNewSteps.add(List.of(series, second.kind()))) {
          atANewStep.add(series, pair);
        }
      } else if (first.type() == FaultType.TRICKLE) {
        if (place != StepKind.JOIN && isRebalance(second)) {
          rebalanceWhileInputArrives.add(second.family(), pair);
        }
      } else if (atOnce && isRebalance(first) && isRebalance(second)) {
        secondRebalance.add(List.of(first.type(), second.type()), pair);
      } else if (atOnce && isRebalance(first) && failsAStepOfTheRecovery(second)) {
        failureInARebalance.add(second.family(), pair);
      } else if (atOnce && isACrashAfterACommit(second) && upsetsTheOffsets(first)) {
        crashAfterTheNextCommit.add(first.family(), pair);
      }
    }
  }

  private static boolean leavesARecordUnfinished(Strike strike) {
    StepKind place = strike.step().kind();
    return strike.type() == FaultType.FAIL
        || (strike.type() == FaultType.STALL
            && !strike.after()
            && (place == StepKind.WRITE || place.isOutsideKafka()));
  }

  /** At the next heartbeat, or as the failed step is tried again. */
  private static boolean takesPartitionsAway(Strike first, Strike second) {
    return HAND_OVERS.contains(second.type())
        && !second.after()
        && (second.step().isAHeartbeat()
            || (first.type() == FaultType.FAIL && second.step().equals(first.step().at(1))));
  }

  private static boolean upsetsTheOffsets(Strike strike) {
    return isRebalance(strike)
        || strike.type() == FaultType.FAIL
        || (strike.type() == FaultType.SECOND_INSTANCE && !strike.step().isAHeartbeat());
  }

  private static boolean isACrashAfterACommit(Strike strike) {
    return strike.type() == FaultType.CRASH
        && strike.after()
        && strike.step().kind() == StepKind.COMMIT;
  }

  private static boolean failsAStepOfTheRecovery(Strike strike) {
    if (strike.type() == FaultType.FAIL) {
      return true;
    }
    StepKind place = strike.step().kind();
    return (strike.type() == FaultType.ERROR || strike.type() == FaultType.DISCONNECT)
        && (place == StepKind.JOIN
            || place == StepKind.COMMIT
            || strike.step().series().equals("request:OffsetFetch"));
  }

  private static boolean isRebalance(Strike strike) {
    return REBALANCES.contains(strike.type()) && !strike.isLong() && !strike.step().isAHeartbeat();
  }
}
