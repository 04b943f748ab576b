package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.group.epoch.EpochMember;
import dev.embeddedbroker.internal.group.epoch.MemberTimers;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One stream thread. */
public final class StreamsMember implements EpochMember {
  final MemberTimers timers;
  StreamsProfile profile = StreamsProfile.BLANK;

  /** Only {@link TaskHolders} changes it. */
  TaskProgress progress = TaskProgress.NEW;

  /** Null until an assignment has taken the member into account. */
  @Nullable TaskSet target;

  /** How far its state stores have got, and have to go. The assignor prefers who is ahead. */
  Map<TaskKey, Long> offsets = Map.of();

  Map<TaskKey, Long> endOffsets = Map.of();

  /** What the group's listeners last heard that it may consume. */
  Set<PartitionId> reported = Set.of();

  private final String id;

  StreamsMember(String id, BrokerTime time) {
    this.id = id;
    this.timers = new MemberTimers(time);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public @Nullable String instanceId() {
    return profile.instanceId();
  }

  @Override
  public int epoch() {
    return progress.epoch();
  }

  public StreamsProfile profile() {
    return profile;
  }

  public TaskSet assigned() {
    return progress.assigned();
  }

  public TaskSet target() {
    return target == null ? TaskSet.NONE : target;
  }

  public Map<TaskKey, Long> offsets() {
    return offsets;
  }

  public Map<TaskKey, Long> endOffsets() {
    return endOffsets;
  }
}
