package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Faults that strike while some of the input is held back. An application that a fault has left
 * stuck, or with wrong state, shows that only if more input comes.
 */
final class LateInput {
  // A warm-up is nearer to production, but the steps of a start come only after a hold-back.
  private static final List<FaultType> BY_PREFERENCE =
      List.of(FaultType.WARM_UP, FaultType.HOLD_BACK);

  private final Random random;
  private final Map<FaultType, Hold> holds = new EnumMap<>(FaultType.class);
  private final Deque<Strike> untried = new ArrayDeque<>();

  private record Hold(Strike strike, Set<Strike> possible) {}

  LateInput(Random random) {
    this.random = random;
  }

  static boolean isAHold(Strike strike) {
    return BY_PREFERENCE.contains(strike.type());
  }

  /** Takes a fault that the application survived, and all that could have struck after it. */
  void learn(Strike first, List<Strike> next) {
    if (isAHold(first) && !holds.containsKey(first.type())) {
      // The test sends again only once all of the input has been released.
      List<Strike> faults =
          next.stream()
              .filter(each -> !each.type().spreadsInput() && each.step().kind() != StepKind.SEND)
              .toList();
      holds.put(first.type(), new Hold(first, Set.copyOf(faults)));
      untried.addAll(Breadth.earliestFirst(faults, random));
    }
  }

  /** Each hold adds the faults once, so a fault that comes again follows the other hold. */
  Optional<Schedule> take(Predicate<Schedule> wanted) {
    Optional<Schedule> found = Optional.empty();
    while (found.isEmpty() && !untried.isEmpty()) {
      found = during(Schedule.of(untried.remove())).filter(wanted).findFirst();
    }
    return found;
  }

  /** After each hold in which its first step comes. */
  Stream<Schedule> during(Schedule schedule) {
    return BY_PREFERENCE.stream()
        .flatMap(type -> Stream.ofNullable(holds.get(type)))
        .filter(hold -> hold.possible().contains(schedule.strikes().get(0)))
        .map(hold -> schedule.after(hold.strike()));
  }

  /** Not every time, since some bugs need all of the input at once. */
  Schedule perhapsDuring(Schedule schedule, Predicate<Schedule> wanted) {
    List<Schedule> choices =
        Stream.concat(Stream.of(schedule), during(schedule).filter(wanted)).toList();
    return choices.get(random.nextInt(choices.size()));
  }
}
