package dev.embeddedbroker;

import java.util.Optional;
import java.util.Set;

/** One member of a group, as it was when it was asked for. */
public interface Member {
  /** Returns the id under which the group knows the member. */
  String memberId();

  /** Returns the member's {@code client.id}. */
  String clientId();

  /** Returns the {@code group.instance.id} of a static member. */
  Optional<String> instanceId();

  /** Returns the partitions that the member is assigned, in order. */
  Set<PartitionId> assignment();
}
