package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Faults that strike while half of the input is held back. An application that a fault has left
 * stuck, or with wrong state, shows that only if more input comes.
 */
final class LateInput {
  private final Random random;
  private final Deque<Strike> untried = new ArrayDeque<>();
  private Set<Strike> possible = Set.of();
  private @Nullable Strike holdBack;

  LateInput(Random random) {
    this.random = random;
  }

  /** Takes a fault that the application survived, and all that could have struck after it. */
  void learn(Strike first, List<Strike> next) {
    if (first.type() == FaultType.HOLD_BACK && holdBack == null) {
      holdBack = first;
      // The test sends again only once all of the input has been released.
      List<Strike> faults =
          next.stream()
              .filter(each -> !each.type().spreadsInput() && each.step().kind() != StepKind.SEND)
              .toList();
      possible = Set.copyOf(faults);
      untried.addAll(Breadth.earliestFirst(faults, random));
    }
  }

  Optional<Schedule> take(Predicate<Schedule> wanted) {
    return holdBack == null
        ? Optional.empty()
        : Strikes.take(untried, Schedule.of(holdBack), wanted);
  }

  /** Nothing if the fault's step does not come while input is held back. */
  Optional<Schedule> during(Schedule schedule) {
    return Optional.ofNullable(holdBack)
        .filter(any -> possible.contains(schedule.strikes().get(0)))
        .map(schedule::after);
  }

  /** Only every other time, since some bugs need all of the input at once. */
  Schedule perhapsDuring(Schedule schedule, Predicate<Schedule> wanted) {
    return during(schedule).filter(any -> random.nextBoolean()).filter(wanted).orElse(schedule);
  }
}
