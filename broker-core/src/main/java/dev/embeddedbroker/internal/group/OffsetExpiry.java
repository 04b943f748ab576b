package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import java.util.Map;
import java.util.OptionalLong;

/** Deletes offsets past their retention, and then the empty groups that have none left. */
public final class OffsetExpiry implements GroupListener {
  private final Groups groups;

  public OffsetExpiry(Groups groups) {
    this.groups = groups;
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    arm();
  }

  @Override
  public void offsetsCommitted(String groupId, Map<PartitionId, Long> offsets) {
    arm();
  }

  private void arm() {
    if (!groups.time().isScheduled(this) && !groups.all().isEmpty()) {
      groups
          .time()
          .scheduleCheck(
              this,
              groups.configs().broker().getLong("offsets.retention.check.interval.ms"),
              this::sweep);
    }
  }

  private void sweep() {
    for (GroupState group : groups.all()) {
      groups.offsets().delete(group.id(), partition -> hasExpired(group, partition));
      if (group.expires() && group.isEmpty() && !groups.offsets().hasAny(group.id())) {
        groups.delete(group);
      }
    }
    arm();
  }

  private boolean hasExpired(GroupState group, PartitionId partition) {
    CommittedOffset offset = groups.offsets().find(group.id(), partition);
    if (offset == null || groups.offsets().isPending(group.id(), partition)) {
      return false;
    }
    OptionalLong since = group.offsetAgesFrom(partition.topic(), offset.committedAt());
    long retention = groups.configs().broker().getLong("offsets.retention.minutes") * 60_000;
    return since.isPresent()
        && groups.time().now()
            >= (offset.expiresAt() == -1 ? since.getAsLong() + retention : offset.expiresAt());
  }
}
