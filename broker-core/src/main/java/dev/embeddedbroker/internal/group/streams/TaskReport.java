package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskOffset;
import org.jspecify.annotations.Nullable;

/** Reads what a heartbeat says of its sender's tasks. Null means that it says nothing new. */
final class TaskReport {
  private TaskReport() {}

  static @Nullable TaskSet owned(StreamsGroupHeartbeatRequestData request) {
    return request.activeTasks() == null
        ? null
        : new TaskSet(keys(request.activeTasks()), keys(request.standbyTasks()));
  }

  static boolean isWithin(StreamsGroupHeartbeatRequestData request, TaskSet assigned) {
    TaskSet owned = owned(request);
    return owned != null && assigned.containsAll(owned) && request.warmupTasks().isEmpty();
  }

  static void check(StreamsGroupHeartbeatRequestData request, TopicPlan plan) {
    if (plan.isReady() && request.activeTasks() != null) {
      Stream.of(request.activeTasks(), request.standbyTasks(), request.warmupTasks())
          .flatMap(List::stream)
          .forEach(tasks -> plan.check(tasks.subtopologyId(), tasks.partitions()));
    }
  }

  static @Nullable Map<TaskKey, Long> offsets(@Nullable List<TaskOffset> sent) {
    if (sent == null) {
      return null;
    }
    Map<TaskKey, Long> offsets = new TreeMap<>();
    for (TaskOffset entry : sent) {
      if (offsets.put(new TaskKey(entry.subtopologyId(), entry.partition()), entry.offset())
          != null) {
        throw new Refusal(
            ErrorCode.INVALID_REQUEST,
            "Task offsets contain a duplicate entry for subtopology "
                + entry.subtopologyId()
                + " and partition "
                + entry.partition()
                + ".");
      }
    }
    return offsets;
  }

  private static Set<TaskKey> keys(List<TaskIds> sent) {
    Set<TaskKey> keys = new HashSet<>();
    sent.forEach(
        tasks ->
            tasks
                .partitions()
                .forEach(index -> keys.add(new TaskKey(tasks.subtopologyId(), index))));
    return keys;
  }
}
