package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a search could have tried, and what it did try.
 *
 * @param possible each single fault that could strike the run with no fault
 */
public record Coverage(List<Strike> possible, List<Attempt> attempts) {
  public static final Coverage NONE = new Coverage(List.of(), List.of());

  private static final int TELLING_TRIES = 6;

  /** The kinds of fault that were possible, and that no run was judged after. */
  public List<String> kindsNeverTried() {
    Set<String> tried = singles().stream().map(Strike::kind).collect(Collectors.toSet());
    return possible.stream()
        .sorted(Comparator.comparing(Strike::type))
        .map(Strike::kind)
        .distinct()
        .filter(kind -> !tried.contains(kind))
        .toList();
  }

  /** The single faults that a run was judged after. */
  List<Strike> singles() {
    return attempts.stream()
        .filter(each -> each.counts() && each.schedule().size() == 1)
        .map(each -> each.schedule().strikes().get(0))
        .toList();
  }

  List<Attempt> with(Attempt.Result result) {
    return attempts.stream().filter(each -> each.result() == result).toList();
  }

  /** The topics, groups and outside steps at which fault after fault was aimed, and none struck. */
  List<String> seriesThatNeverCame() {
    Map<String, List<Attempt>> bySeries =
        attempts.stream()
            .filter(each -> each.schedule().size() == 1)
            .filter(each -> !each.schedule().strikes().get(0).step().kind().isBackground())
            .collect(
                Collectors.groupingBy(
                    each -> each.schedule().strikes().get(0).step().series(),
                    TreeMap::new,
                    Collectors.toList()));
    bySeries
        .values()
        .removeIf(
            tries ->
                tries.size() < TELLING_TRIES
                    || tries.stream()
                        .anyMatch(each -> each.result() != Attempt.Result.NEVER_STRUCK));
    return List.copyOf(bySeries.keySet());
  }
}
