package dev.embeddedbroker.junit.internal.spring.work;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Nothing tells which scheduled task leaves work for which, so work must have had time to pass
 * through them in every order. A slow task is in each order once, and so costs one period.
 */
final class Chains {
  /** Enough for every order of 12 tasks. Of more, only the shorter chains are followed. */
  private static final int MOST_SETS = 1000;

  private final List<Turns> tasks;

  private int length;

  /** For each set of tasks of that length, when work had passed through it in its slowest order. */
  private Map<Set<Turns>, Instant> passed;

  /** Call it when each task that is due soon has had a turn. */
  Chains(List<Turns> all, Instant start) {
    tasks = all.stream().filter(task -> task.endOfOneAfter(start).isPresent()).toList();
    passed = Map.of(Set.of(), start);
  }

  /** The tasks whose next turn some chain waits for. */
  List<Turns> owing(int longest) {
    Set<Turns> owing = new LinkedHashSet<>();
    while (owing.isEmpty()
        && length < Math.min(longest, tasks.size())
        && passed.size() <= MOST_SETS) {
      Map<Set<Turns>, Instant> longer = new HashMap<>();
      passed.forEach((chain, end) -> extend(chain, end, longer, owing));
      if (owing.isEmpty()) {
        passed = longer;
        length++;
      }
    }
    return List.copyOf(owing);
  }

  private void extend(
      Set<Turns> chain, Instant end, Map<Set<Turns>, Instant> longer, Set<Turns> owing) {
    for (Turns next : tasks) {
      if (chain.contains(next) || owing.contains(next)) {
        continue;
      }
      if (next.endOfOneAfter(end).isEmpty() && next.owesOneAfter(end)) {
        owing.add(next);
      } else {
        Set<Turns> with = new HashSet<>(chain);
        with.add(next);
        longer.merge(
            with,
            next.endOfOneAfter(end).orElse(end),
            BinaryOperator.maxBy(Comparator.naturalOrder()));
      }
    }
  }
}
