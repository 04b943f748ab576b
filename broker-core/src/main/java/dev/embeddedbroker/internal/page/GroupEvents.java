package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.history.GroupHistory;
import dev.embeddedbroker.internal.history.MemberHistory;
import dev.embeddedbroker.internal.history.MemberNames;
import dev.embeddedbroker.internal.history.Ownership;
import dev.embeddedbroker.internal.history.RebalanceLog;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.history.Tenures;
import dev.embeddedbroker.internal.report.Facts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the timeline of one group shows, sorted into lanes. */
final class GroupEvents {
  final GroupHistory group;
  final MemberNames names;
  final SortedMap<Integer, RebalanceValue> rebalances = new TreeMap<>();

  /** A client that leaves and comes back keeps its lane. */
  final List<List<MemberHistory>> memberLanes = new ArrayList<>();

  final Tenures tenures;
  final List<RebalanceValue.RedeliveryValue> redeliveries = new ArrayList<>();

  /** The times of all that is drawn, with the start and the end. */
  final SortedSet<Long> events = new TreeSet<>();

  private final Map<MemberHistory, Integer> laneOf = new HashMap<>();

  GroupEvents(Facts facts, GroupHistory group, MemberNames names) {
    this.group = group;
    this.names = names;
    this.tenures = new Tenures(group);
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
    group.stays().forEach(this::place);
    tenures.partitions().forEach(partition -> tenures.of(partition).forEach(this::place));
    for (FaultBoard.Made made : facts.faults) {
      events.add(made.at());
      made.fault().sampleOfHits().stream().limit(3).forEach(hit -> events.add(hit.at()));
    }
    facts.history.cluster.events().forEach(event -> events.add(event.at()));
    facts.history.jumps.forEach(jump -> events.addAll(List.of(jump.from(), jump.until())));

    long known = Math.max(facts.history.since, group.completeSince);
    long start = Math.max(known, events.isEmpty() ? known : events.first());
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

    events.addAll(List.of(tenure.from(), tenure.activeUntil(), tenure.until()));
  }

  private boolean continues(List<MemberHistory> lane, MemberHistory member) {
    MemberHistory last = lane.get(lane.size() - 1);
    return last.leftAt <= member.joinedAt && names.of(last.value).equals(names.of(member.value));
  }
}
