package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.internal.group.epoch.Epochs;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a member is on its way to its target.
 *
 * @param revoking what it has been told to give up, and has not yet said that it has
 * @param since the epoch at which it was given each of its active tasks
 */
record TaskProgress(
    Step step,
    int epoch,
    int previousEpoch,
    TaskSet assigned,
    TaskSet revoking,
    Map<TaskKey, Integer> since) {
  static final TaskProgress NEW =
      new TaskProgress(Step.STABLE, 0, 0, TaskSet.NONE, TaskSet.NONE, Map.of());

  enum Step {
    STABLE(1),
    UNREVOKED_TASKS(2),
    UNRELEASED_TASKS(3);

    final byte code;

    Step(int code) {
      this.code = (byte) code;
    }
  }

  TaskSet held() {
    return assigned.plus(revoking);
  }

  boolean hasReached(int targetEpoch) {
    return step == Step.STABLE && epoch == targetEpoch;
  }

  /** A static member has left, and keeps its tasks for its successor. */
  TaskProgress away() {
    return new TaskProgress(
        step,
        Epochs.LEAVE_FOR_NOW,
        previousEpoch,
        assigned,
        TaskSet.NONE,
        dated(assigned.active(), Map.of(), 0));
  }

  TaskProgress inherited() {
    return new TaskProgress(step, 0, 0, assigned, revoking, since);
  }

  /**
   * The next step. A member gives up all that it must before it is given anything, except that a
   * task changes between active and standby in place, so that its state stays open.
   *
   * @param owned what the member says it runs, or null if it has not said
   * @param available the part of the target that no one else is in the way of
   */
  TaskProgress towards(
      int targetEpoch, TaskSet target, TaskSet available, @Nullable TaskSet owned) {
    if (step == Step.UNREVOKED_TASKS && mayStillRun(revoking, owned)) {
      return this;
    }
    Set<TaskKey> wanted = TaskSet.union(target.active(), target.standby());
    TaskSet surplus =
        new TaskSet(
            only(assigned.active(), task -> !target.active().contains(task)),
            only(assigned.standby(), task -> !wanted.contains(task)));
    Set<TaskKey> keptActive = only(assigned.active(), target.active()::contains);
    Set<TaskKey> keptStandby =
        TaskSet.union(
            only(assigned.standby(), wanted::contains),
            only(available.standby(), assigned.active()::contains));
    if (!surplus.isEmpty() && mayStillRun(surplus, owned)) {
      int next = step == Step.UNREVOKED_TASKS ? epoch + 1 : epoch;
      return new TaskProgress(
          Step.UNREVOKED_TASKS,
          next,
          epoch,
          new TaskSet(keptActive, keptStandby),
          surplus,
          dated(assigned.active(), since, targetEpoch));
    }
    Set<TaskKey> active = TaskSet.union(keptActive, available.active());
    TaskSet granted =
        new TaskSet(
            active,
            only(TaskSet.union(keptStandby, available.standby()), task -> !active.contains(task)));
    Map<TaskKey, Integer> keptSince = dated(keptActive, since, targetEpoch);
    return new TaskProgress(
        granted.containsAll(target) ? Step.STABLE : Step.UNRELEASED_TASKS,
        targetEpoch,
        epoch,
        granted,
        TaskSet.NONE,
        dated(active, keptSince, targetEpoch));
  }

  static Set<TaskKey> only(Set<TaskKey> tasks, Predicate<TaskKey> test) {
    return tasks.stream().filter(test).collect(Collectors.toSet());
  }

  private static boolean mayStillRun(TaskSet tasks, @Nullable TaskSet owned) {
    return owned == null || owned.overlaps(tasks);
  }

  private static Map<TaskKey, Integer> dated(
      Set<TaskKey> tasks, Map<TaskKey, Integer> known, int otherwise) {
    Map<TaskKey, Integer> epochs = new HashMap<>();
    tasks.forEach(task -> epochs.put(task, known.getOrDefault(task, otherwise)));
    return epochs;
  }
}
