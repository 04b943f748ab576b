package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One ConsumerGroupHeartbeat. A field that is null, or -1, has not changed since the last.
 *
 * @param mayDescribe the topics that a pattern of this caller may match
 */
public record Heartbeat(
    Caller caller,
    String memberId,
    int epoch,
    @Nullable String instanceId,
    @Nullable String rackId,
    int rebalanceTimeout,
    @Nullable List<String> topics,
    @Nullable String regex,
    @Nullable String assignor,
    @Nullable Set<PartitionKey> owned,
    Predicate<String> mayDescribe) {

  boolean isJoin() {
    return epoch == Epochs.JOIN;
  }

  boolean isLeave() {
    return epoch == Epochs.LEAVE || epoch == Epochs.LEAVE_FOR_NOW;
  }

  /** A client sends every field after an error, and then needs its assignment again. */
  boolean isFull() {
    return rebalanceTimeout != -1 && (topics != null || regex != null) && owned != null;
  }

  /**
   * The response.
   *
   * @param assignment null if the member knows it already
   */
  public record Answer(
      String memberId, int epoch, int interval, @Nullable Set<PartitionKey> assignment) {}
}
