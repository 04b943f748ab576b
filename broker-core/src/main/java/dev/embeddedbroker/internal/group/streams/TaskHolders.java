package dev.embeddedbroker.internal.group.streams;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who holds each task. It is active in one place, and a process has one copy of its state. */
final class TaskHolders {
  private final Map<TaskKey, StreamsMember> active = new HashMap<>();
  private final Map<TaskKey, Set<StreamsMember>> standby = new HashMap<>();

  void setProgress(StreamsMember member, TaskProgress progress) {
    release(member);
    member.progress = progress;
    TaskSet held = progress.held();
    held.active().forEach(task -> active.put(task, member));
    held.standby()
        .forEach(task -> standby.computeIfAbsent(task, key -> new HashSet<>()).add(member));
  }

  void release(StreamsMember member) {
    TaskSet held = member.progress.held();
    held.active().forEach(active::remove);
    for (TaskKey task : held.standby()) {
      standby.computeIfPresent(
          task, (key, holders) -> holders.remove(member) && holders.isEmpty() ? null : holders);
    }
  }

  /** The part of the member's target that it lacks and could be given now. */
  TaskSet availableTo(StreamsMember member) {
    TaskSet own = member.assigned();
    return new TaskSet(
        TaskProgress.only(
            member.target().active(),
            task ->
                !active.containsKey(task)
                    && (own.standby().contains(task) || !isStandbyBeside(member, task))),
        TaskProgress.only(
            member.target().standby(),
            task ->
                !isStandbyBeside(member, task)
                    && (own.active().contains(task) || !isBeside(member, active.get(task)))));
  }

  private boolean isStandbyBeside(StreamsMember member, TaskKey task) {
    return standby.getOrDefault(task, Set.of()).stream()
        .anyMatch(holder -> isBeside(member, holder));
  }

  private static boolean isBeside(StreamsMember member, @Nullable StreamsMember other) {
    return other != null && other.profile.processId().equals(member.profile.processId());
  }
}
