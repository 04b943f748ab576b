package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The owners of each of a group's partitions in order of time, and the pauses between them. */
public final class Tenures {
  private final SortedMap<PartitionId, List<Ownership>> byPartition = new TreeMap<>();

  public record Pause(long from, long until) {
    public long millis() {
      return until - from;
    }
  }

  public Tenures(GroupHistory group) {
    Stream.concat(
            group.pastTenures.stream(),
            group.partitions.values().stream().flatMap(partition -> partition.owners.stream()))
        .sorted(Comparator.comparingLong(Ownership::from))
        .forEach(
            each ->
                byPartition.computeIfAbsent(each.partition(), id -> new ArrayList<>()).add(each));
  }

  public List<PartitionId> partitions() {
    return List.copyOf(byPartition.keySet());
  }

  public List<Ownership> of(PartitionId partition) {
    return byPartition.getOrDefault(partition, List.of());
  }

  public List<Pause> pauses(PartitionId partition) {
    List<Pause> pauses = new ArrayList<>();
    long ownedUntil = Long.MIN_VALUE;
    for (Ownership tenure : of(partition)) {
      if (ownedUntil != Long.MIN_VALUE && ownedUntil < tenure.from()) {
        pauses.add(new Pause(ownedUntil, tenure.from()));
      }
      ownedUntil = Math.max(ownedUntil, tenure.until());
    }
    return pauses;
  }

  /**
   * The longest pause that outlasted a rebalance, as when that left the group empty. No rebalance
   * counts such a pause as its own.
   */
  public Optional<Pause> pauseAfter(Rebalance rebalance) {
    long end = rebalance.finishedAt().map(time -> time.toEpochMilli()).orElse(MemberHistory.NEVER);
    return rebalance.moves().stream()
        .filter(move -> move.to().isEmpty())
        .flatMap(move -> pauses(move.partition()).stream())
        .filter(pause -> pause.from <= end && end < pause.until)
        .max(Comparator.comparingLong(Pause::millis));
  }
}
