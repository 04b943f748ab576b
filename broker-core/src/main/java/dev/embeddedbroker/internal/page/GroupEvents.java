package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.history.GroupHistory;
import dev.embeddedbroker.internal.history.MemberHistory;
import dev.embeddedbroker.internal.history.Ownership;
import dev.embeddedbroker.internal.history.RebalanceLog;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.report.Facts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What the timeline of one group shows, sorted into lanes. */
final class GroupEvents {
  final GroupHistory group;
  final SortedMap<Integer, RebalanceValue> rebalances = new TreeMap<>();

  /** A client that leaves and comes back keeps its lane. */
  final List<List<MemberHistory>> memberLanes = new ArrayList<>();

  final SortedMap<PartitionId, List<Ownership>> partitionLanes = new TreeMap<>();
  final List<RebalanceValue.RedeliveryValue> redeliveries = new ArrayList<>();

  /** The times of all that is drawn, with the start and the end. */
  final SortedSet<Long> events = new TreeSet<>();

  private final Map<MemberHistory, Integer> laneOf = new HashMap<>();

  GroupEvents(Facts facts, GroupHistory group) {
    this.group = group;
    for (RebalanceLog log : group.rebalances) {
      RebalanceValue rebalance = log.value(facts.now);
      rebalances.put(log.number, rebalance);
      events.add(rebalance.startedAt().toEpochMilli());
      rebalance.finishedAt().ifPresent(time -> events.add(time.toEpochMilli()));
      rebalance
          .redeliveries()
          .orElse(List.of())
          .forEach(run -> redeliveries.add((RebalanceValue.RedeliveryValue) run));
    }
    redeliveries.forEach(run -> events.add(run.at()));
    Stream.concat(group.pastMembers.stream(), group.members.values().stream())
        .sorted(Comparator.comparingLong(member -> member.joinedAt))
        .forEach(this::place);
    group.pastTenures.forEach(this::place);
    group.partitions.values().forEach(partition -> partition.owners.forEach(this::place));

    long known = Math.max(facts.history.since, group.completeSince);
    long start = Math.max(known, events.isEmpty() ? known : events.first());
    facts.faults.forEach(made -> events.add(made.at()));
    facts
        .history
        .faultHits
        .values()
        .forEach(hits -> LongStream.of(hits.times()).limit(3).forEach(events::add));
    facts.history.jumps.forEach(jump -> events.addAll(List.of(jump.from(), jump.until())));
    long end = Math.max(facts.now, start + 1);
    events.removeIf(time -> time < start || time > end);
    events.addAll(List.of(start, end));
  }

  /** The lane of a member, or -1 for one that has been forgotten. */
  int laneOf(MemberHistory member) {
    return laneOf.getOrDefault(member, -1);
  }

  private void place(MemberHistory member) {
    int lane = 0;
    while (lane < memberLanes.size() && !continues(memberLanes.get(lane), member)) {
      lane++;
    }
    if (lane == memberLanes.size()) {
      memberLanes.add(new ArrayList<>());
    }
    memberLanes.get(lane).add(member);
    laneOf.put(member, lane);
    events.addAll(List.of(member.joinedAt, member.leftAt));
  }

  private void place(Ownership tenure) {
    partitionLanes.computeIfAbsent(tenure.partition(), id -> new ArrayList<>()).add(tenure);
    events.addAll(List.of(tenure.from(), tenure.activeUntil(), tenure.until()));
  }

  private static boolean continues(List<MemberHistory> lane, MemberHistory member) {
    MemberHistory last = lane.get(lane.size() - 1);
    return last.leftAt <= member.joinedAt
        && last.clientId.equals(member.clientId)
        && last.value.instanceId().equals(member.value.instanceId());
  }
}
