package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The failures that have yet to be explained. One that seldom comes again takes many runs to prove,
 * and another fault may show the same bug every time. So it takes turns with the search.
 */
final class Suspects {
  private final List<Confirmation> open = new ArrayList<>();
  private boolean hadTheLastTurn;

  void add(Confirmation suspect) {
    open.add(suspect);
  }

  void remove(Confirmation suspect) {
    open.remove(suspect);
  }

  /** Returns whether there were any. */
  boolean dropThoseOf(Schedule schedule) {
    return open.removeIf(each -> each.schedule().equals(schedule));
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Whether the next run may try a new schedule. */
  boolean giveWay() {
    return open.isEmpty() || (hadTheLastTurn && open.stream().allMatch(Confirmation::isRare));
  }

  void gaveWay() {
    hadTheLastTurn = false;
  }

  /** The oldest that is not rare, or else the least rare. */
  Confirmation takeTurn() {
    hadTheLastTurn = true;
    return open.stream()
        .filter(each -> !each.isRare())
        .findFirst()
        .orElseGet(() -> Collections.max(open, Comparator.comparingDouble(Suspects::promise)));
  }

  // The failure that made it a suspect counts too, so that one with few replays gets more.
  // A rare failure seldom comes as its schedule is shrunk, so a longer one may have needless
  // faults.
  private static double promise(Confirmation suspect) {
    Rates rates = suspect.rates();
    return (rates.failedReplays() + 1.0) / (rates.replays() + 1) / suspect.schedule().size();
  }
}
