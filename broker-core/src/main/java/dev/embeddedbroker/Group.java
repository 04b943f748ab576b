package dev.embeddedbroker;

import dev.embeddedbroker.internal.value.Deadlines;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A handle on a group, which need not exist yet. A wait lasts 10 seconds unless it is given a
 * time-out, and then throws an {@link AssertionError} that says what the broker saw instead.
 */
public interface Group {
  /** Returns the group's id. */
  String id();

  /** Returns whether the group exists now, with or without members. */
  boolean exists();

  /** Returns the members. */
  List<Member> members();

  /** Returns, for each partition with a commit, the offset that the group will read next. */
  Map<PartitionId, Long> committedOffsets();

  /**
   * Returns how many records the group has yet to commit, on the partitions that it is assigned or
   * has committed on. Only what {@link Topic#records()} shows counts, so transaction markers and
   * aborted records do not. A partition with no commit counts from its start.
   */
  long lag();

  /** Waits until the group has exactly that many members and no rebalance, and returns them. */
  default List<Member> awaitStable(int members) {
    return awaitStable(members, Deadlines.DEFAULT);
  }

  /** As {@link #awaitStable(int)}, with a time-out of your own. */
  List<Member> awaitStable(int members, Duration timeout);

  /**
   * Waits until the group has an assignment or a commit, is not rebalancing, and its {@link #lag()}
   * is 0.
   */
  default void awaitCaughtUp() {
    awaitCaughtUp(Deadlines.DEFAULT);
  }

  /** As {@link #awaitCaughtUp()}, with a time-out of your own. */
  void awaitCaughtUp(Duration timeout);
}
