package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The runs that showed something new, each with the faults that could follow its last. */
final class Leads {
  private static final int MOST_LEADS = 200;
  private static final int MOST_FOLLOW_UPS = 200;
  private static final Comparator<Lead> BY_PROMISE = Comparator.comparingDouble(Lead::promise);

  private final Random random;
  private final List<Lead> leads = new ArrayList<>();

  private static final class Lead {
    final Schedule schedule;
    final Deque<Strike> next;
    final int novelty;
    int followed;

    Lead(Schedule schedule, List<Strike> next, int novelty) {
      this.schedule = schedule;
      this.next = new ArrayDeque<>(next);
      this.novelty = novelty;
    }

    double promise() {
      return novelty / (1.0 + followed) / schedule.size();
    }
  }

  Leads(Random random) {
    this.random = random;
  }

  void add(Schedule schedule, List<Strike> next, int novelty) {
    leads.add(new Lead(schedule, followUps(schedule, next), novelty));
    if (leads.size() > MOST_LEADS) {
      leads.remove(Collections.min(leads, BY_PROMISE));
    }
  }

  /** The most promising run, with one more fault. */
  Optional<Schedule> take(Predicate<Schedule> wanted) {
    while (!leads.isEmpty()) {
      Lead best = Collections.max(leads, BY_PROMISE);
      best.followed++;
      Optional<Schedule> found = Strikes.take(best.next, best.schedule, wanted);
      if (found.isPresent()) {
        return found;
      }
      leads.remove(best);
    }
    return Optional.empty();
  }

  /**
   * What made a step fail is seldom over by its first retry, so the same failure comes first. Then
   * come the first steps of each sort, since those are the recovery.
   */
  private List<Strike> followUps(Schedule schedule, List<Strike> next) {
    Strike last = schedule.strikes().get(schedule.size() - 1);
    Stream<Strike> again =
        Stream.of(last.at(last.step().at(1)))
            .filter(strike -> strike.type() == FaultType.FAIL && next.contains(strike));
    return Stream.concat(again, Breadth.all(Strikes.firstsOf(next), random).stream())
        .limit(MOST_FOLLOW_UPS)
        .toList();
  }
}
