package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * How far a member has come towards its target, and the rules for its next step (KIP-848): it gives
 * up partitions in its old epoch, and gains one only when no other member holds it.
 *
 * @param assigned the partitions that it may keep, each with the epoch in which it got them
 * @param revoking those that it was told to give up, likewise
 */
record Progress(
    int epoch,
    int previousEpoch,
    Step step,
    Map<PartitionKey, Integer> assigned,
    Map<PartitionKey, Integer> revoking) {
  static final Progress NEW = new Progress(0, -1, Step.STABLE, Map.of(), Map.of());

  enum Step {
    STABLE(0),
    UNREVOKED_PARTITIONS(1),
    UNRELEASED_PARTITIONS(2);

    /** As written to {@code __consumer_offsets}. */
    final byte code;

    Step(int code) {
      this.code = (byte) code;
    }
  }

  static Progress settled(int epoch, Collection<PartitionKey> partitions) {
    return new Progress(epoch, epoch, Step.STABLE, stamped(partitions, epoch), Map.of());
  }

  boolean hasReached(int targetEpoch) {
    return step == Step.STABLE && epoch == targetEpoch;
  }

  /** The partitions that no other member may have yet. */
  Set<PartitionKey> held() {
    Set<PartitionKey> held = new HashSet<>(assigned.keySet());
    held.addAll(revoking.keySet());
    return held;
  }

  /** Whether it has yet to confirm a revocation. Saying nothing of what it owns confirms none. */
  boolean isRevoking(@Nullable Set<PartitionKey> owned) {
    return step == Step.UNREVOKED_PARTITIONS && ownsAny(owned, revoking);
  }

  Progress towards(
      int targetEpoch,
      Set<PartitionKey> target,
      @Nullable Set<PartitionKey> owned,
      Predicate<PartitionKey> isFree) {
    Map<PartitionKey, Integer> kept = new HashMap<>();
    Map<PartitionKey, Integer> lost = new HashMap<>();
    assigned.forEach((key, since) -> (target.contains(key) ? kept : lost).put(key, since));
    if (!lost.isEmpty() && ownsAny(owned, lost)) {
      return new Progress(epoch, epoch, Step.UNREVOKED_PARTITIONS, kept, lost);
    }
    for (PartitionKey key : target) {
      if (revoking.containsKey(key) || isFree.test(key)) {
        kept.putIfAbsent(key, targetEpoch);
      }
    }
    Step next = kept.size() == target.size() ? Step.STABLE : Step.UNRELEASED_PARTITIONS;
    return new Progress(targetEpoch, epoch, next, kept, Map.of());
  }

  /** Takes away the topics that it has unsubscribed from, without waiting for a new target. */
  Progress confinedTo(Set<Uuid> topicIds, @Nullable Set<PartitionKey> owned) {
    Map<PartitionKey, Integer> kept = new HashMap<>();
    Map<PartitionKey, Integer> lost = new HashMap<>(revoking);
    assigned.forEach(
        (key, since) -> (topicIds.contains(key.topicId()) ? kept : lost).put(key, since));
    if (kept.size() == assigned.size()) {
      return this;
    }
    return ownsAny(owned, lost)
        ? new Progress(epoch, epoch, Step.UNREVOKED_PARTITIONS, kept, lost)
        : new Progress(epoch, epoch, step, kept, revoking);
  }

  /** A static member has left. Its successor may commit for its partitions in any epoch. */
  Progress away() {
    return new Progress(
        Epochs.LEAVE_FOR_NOW, previousEpoch, step, stamped(assigned.keySet(), 0), Map.of());
  }

  Progress inherited() {
    return new Progress(0, 0, step, assigned, revoking);
  }

  private static boolean ownsAny(
      @Nullable Set<PartitionKey> owned, Map<PartitionKey, Integer> partitions) {
    return owned == null || partitions.keySet().stream().anyMatch(owned::contains);
  }

  private static Map<PartitionKey, Integer> stamped(
      Collection<PartitionKey> partitions, int epoch) {
    Map<PartitionKey, Integer> stamped = new HashMap<>();
    partitions.forEach(key -> stamped.put(key, epoch));
    return stamped;
  }
}
