package dev.embeddedbroker.internal.group.streams;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * Tasks by role. There is none for warming up, which Kafka 4.4 has a field for but never assigns.
 */
public record TaskSet(Set<TaskKey> active, Set<TaskKey> standby) {
  static final TaskSet NONE = new TaskSet(Set.of(), Set.of());

  boolean isEmpty() {
    return active.isEmpty() && standby.isEmpty();
  }

  boolean containsAll(TaskSet other) {
    return active.containsAll(other.active) && standby.containsAll(other.standby);
  }

  boolean overlaps(TaskSet other) {
    return !Collections.disjoint(active, other.active)
        || !Collections.disjoint(standby, other.standby);
  }

  TaskSet plus(TaskSet other) {
    return new TaskSet(union(active, other.active), union(standby, other.standby));
  }

  static Set<TaskKey> union(Set<TaskKey> some, Set<TaskKey> more) {
    Set<TaskKey> all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }
}
