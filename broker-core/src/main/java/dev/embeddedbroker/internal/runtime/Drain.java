package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.txn.TransactionView;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Lets running groups finish with their records before a reset hides them, since what a client has
 * fetched cannot be recalled. It waits only while commits keep coming.
 */
final class Drain {
  private static final int PATIENCES_IN_ALL = 5;
  private static final Duration PATIENCE_WITH_THE_STUCK = Duration.ofMillis(50);

  private final Loop loop;
  private final Duration firstPatience;
  // The groups that failed to drain, with their commits then. A new commit clears a group's name.
  private final Map<String, Map<PartitionId, Long>> stuck = new HashMap<>();

  Drain(Loop loop, Duration patience) {
    this.firstPatience = patience;
    this.loop = loop;
  }

  synchronized void await() {
    long deadline = System.nanoTime() + PATIENCES_IN_ALL * firstPatience.toNanos();
    Map<String, Progress> now = loop.call(Drain::runningGroups);
    while (!behind(now).isEmpty() && deadline - System.nanoTime() > 0) {
      Map<String, Progress> before = now;
      Duration patience =
          stuck.keySet().containsAll(behind(now)) ? PATIENCE_WITH_THE_STUCK : firstPatience;
      long until = System.nanoTime() + Math.min(patience.toNanos(), deadline - System.nanoTime());
      now =
          loop.await(
              Duration.ofNanos(Math.max(0, until - System.nanoTime())),
              Drain::runningGroups,
              groups ->
                  movedOn(before, groups) || System.nanoTime() - until >= 0
                      ? Optional.of(groups)
                      : Optional.empty(),
              parts -> "A wait outlived its own deadline");
      if (!movedOn(before, now)) {
        break;
      }
    }
    remember(now);
  }

  private void remember(Map<String, Progress> groups) {
    stuck.keySet().retainAll(groups.keySet());
    groups.forEach(
        (id, progress) -> {
          if (progress.behind) {
            stuck.put(id, progress.commits);
          } else if (!progress.commits.equals(stuck.get(id))) {
            stuck.remove(id);
          }
        });
  }

  private static boolean movedOn(Map<String, Progress> before, Map<String, Progress> now) {
    return behind(before).stream().anyMatch(id -> !Objects.equals(before.get(id), now.get(id)));
  }

  private static List<String> behind(Map<String, Progress> groups) {
    return groups.entrySet().stream()
        .filter(group -> group.getValue().behind)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Map<String, Progress> runningGroups(Assembly parts) {
    Groups groups = parts.domain.groups();
    Map<String, Progress> running = new HashMap<>();
    for (GroupState group : groups.all()) {
      if (group.isEmpty()) {
        continue;
      }
      Map<PartitionId, Long> commits = GroupLag.committed(groups, group.id());
      boolean behind =
          GroupLag.byPartition(groups, group.id()).entrySet().stream()
              .anyMatch(lag -> lag.getValue() > 0 && group.isSubscribedTo(lag.getKey().topic()));
      running.put(group.id(), new Progress(commits, behind));
    }
    // An open transaction gets the time of a group that is behind, as its abort would be an error.
    for (TransactionView open : parts.domain.transactions().open()) {
      running.put("transaction " + open.id(), new Progress(Map.of(), true));
    }
    return running;
  }

  private record Progress(Map<PartitionId, Long> commits, boolean behind) {}
}
