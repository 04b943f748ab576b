package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.history.ClusterHistory;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.history.MemberHistory;
import dev.embeddedbroker.internal.history.Ownership;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.history.Series;
import dev.embeddedbroker.internal.report.Facts;
import dev.embeddedbroker.internal.text.Words;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** The picture of one group: rebalances, faults, members, partitions and lag over time. */
final class Timeline {
  private static final int COLOURS = 8;
  private static final int MOST_FAULTS = 8;
  private static final double TOP = 24;
  private static final double LANE = 20;
  private static final double LAG_HEIGHT = 56;

  private final Facts facts;
  private final GroupEvents story;
  private final TimeAxis axis;
  private final Canvas canvas;

  Timeline(Facts facts, GroupEvents story) {
    this.facts = facts;
    this.story = story;
    this.axis = new TimeAxis(story.events, Canvas.LEFT, Canvas.RIGHT - Canvas.LEFT);
    this.canvas = new Canvas(axis);
  }

  void drawOn(Markup page) {
    canvas.y = TOP;
    clock();
    rebalances();
    faults();
    clusterEvents();
    members();
    partitions();
    // A share group's lag leaves out what was acknowledged out of order, of which no past is kept.
    if (!story.group.isShared()) {
      lag();
    }
    double bottom = canvas.y + 4;
    page.open(
        "svg",
        "viewBox",
        "0 0 " + Canvas.WIDTH + " " + Markup.round(bottom),
        "role",
        "img",
        "aria-label",
        "Timeline of group " + Words.plain(story.group.id));
    background(page, bottom);
    page.append(canvas.svg).close();
  }

  private void background(Markup page, double bottom) {
    for (RebalanceValue rebalance : story.rebalances.values()) {
      double x = axis.place(rebalance.startedAt().toEpochMilli());
      page.element(
          "rect",
          "",
          "class",
          "band",
          "x",
          x,
          "y",
          TOP,
          "width",
          Math.max(1.5, axis.place(end(rebalance)) - x),
          "height",
          bottom - TOP);
    }
    double spacing = 7 * moment(axis.end()).length() + 24;
    for (long tick : axis.ticks(spacing)) {
      double x = axis.place(tick);
      if (x + spacing / 2 - 12 < Canvas.WIDTH) {
        page.element("line", "", "class", "grid", "x1", x, "x2", x, "y1", TOP - 6, "y2", bottom);
        page.element("text", moment(tick), "class", "tick", "x", x, "y", TOP - 11);
      }
    }
  }

  private void clock() {
    if (axis.longGaps().isEmpty() && facts.history.jumps.isEmpty()) {
      return;
    }
    canvas.label("clock", LANE);
    for (TimeAxis.Gap gap : axis.longGaps()) {
      if (facts.history.jumps.stream()
          .noneMatch(jump -> jump.from() <= gap.from() && gap.until() <= jump.until())) {
        String length = Words.duration(gap.millis());
        canvas.bar("wait", gap.from(), gap.until(), LANE, length, length + " pass");
      }
    }
    for (History.Jump jump : facts.history.jumps) {
      String length = Words.duration(jump.until() - jump.from());
      canvas.bar(
          "jump",
          jump.from(),
          jump.until(),
          LANE,
          "+" + length,
          "The test moved the clock ahead by " + length);
    }
    canvas.y += LANE;
  }

  private void rebalances() {
    canvas.label("rebalances", LANE);
    story.rebalances.forEach(
        (number, rebalance) ->
            canvas.bar(
                "rebalance",
                rebalance.startedAt().toEpochMilli(),
                end(rebalance),
                LANE,
                String.valueOf(number),
                "Rebalance " + number + ": " + rebalance));
    canvas.y += LANE;
  }

  private void faults() {
    for (FaultBoard.Made made :
        facts.faults.subList(Math.max(0, facts.faults.size() - MOST_FAULTS), facts.faults.size())) {
      String fault = Words.plain(made.fault().toString());
      canvas.label("fault", LANE);
      long last = made.at();
      canvas.diamond("armed", made.at(), LANE, "Set at " + moment(made.at()) + ": " + fault);
      Series hits = facts.history.faultHits.get(made.fault().toString());
      for (long time : hits == null || made.fault().hits() == 0 ? new long[0] : hits.times()) {
        if (time >= made.at()) {
          last = time;
          canvas.diamond("hit", time, LANE, "Hit a request at " + moment(time) + ": " + fault);
        }
      }
      canvas.aside(fault, made.at(), last, LANE);
      canvas.y += LANE;
    }
  }

  private void clusterEvents() {
    List<ClusterHistory.Event> events = facts.history.cluster.events();
    if (!events.isEmpty()) {
      canvas.label("nodes", LANE);
      for (ClusterHistory.Event event : events) {
        canvas.diamond(
            event.isLoss() ? "hit" : "armed",
            event.at(),
            LANE,
            moment(event.at()) + ": " + event.text());
      }
      canvas.y += LANE;
    }
  }

  private void members() {
    canvas.heading("Members");
    double height = Math.max(3, Math.min(LANE, 420.0 / story.memberLanes.size()));
    for (List<MemberHistory> lane : story.memberLanes) {
      String name = Words.name(lane.get(0).value);
      canvas.label(name, height);
      for (MemberHistory member : lane) {
        boolean left = member.leftAt != MemberHistory.NEVER;
        String fate = left ? fate(member) : "still a member";
        canvas.bar(
            colour(member),
            member.joinedAt,
            left ? Math.min(member.heardAt, member.leftAt) : member.leftAt,
            height,
            "",
            Words.plain(member.value.memberId())
                + ": joined at "
                + moment(member.joinedAt)
                + "; "
                + fate);
        if (left && member.heardAt < member.leftAt) {
          silence(name, member.heardAt, member.leftAt, height);
        }
        if (left
            && height >= LANE
            && member == lane.get(lane.size() - 1)
            && axis.place(member.leftAt) < Canvas.RIGHT - 90) {
          canvas.note(fate, member.leftAt, height);
        }
      }
      canvas.y += height;
    }
  }

  private void partitions() {
    canvas.heading("Partitions, by owner");
    double height = Math.max(1, Math.min(LANE, 420.0 / story.partitionLanes.size()));
    Map<PartitionId, List<RebalanceValue.RedeliveryValue>> again =
        story.redeliveries.stream()
            .filter(run -> run.at() >= axis.start())
            .collect(Collectors.groupingBy(run -> run.partition()));
    double top = canvas.y;
    story.partitionLanes.forEach(
        (partition, tenures) -> {
          canvas.label(Words.plain(partition.toString()), height);
          ownership(
              Words.plain(partition.toString()),
              tenures,
              again.getOrDefault(partition, List.of()),
              height);
          canvas.y += height;
        });
    // Last, because in thin lanes a mark reaches into the next.
    canvas.y = top;
    for (PartitionId partition : story.partitionLanes.keySet()) {
      for (RebalanceValue.RedeliveryValue run : again.getOrDefault(partition, List.of())) {
        canvas.diamond("again", run.at(), height, Words.count(run.count(), "record") + ": " + run);
      }
      canvas.y += height;
    }
  }

  private void ownership(
      String partition,
      List<Ownership> tenures,
      List<RebalanceValue.RedeliveryValue> again,
      double height) {
    long ownedUntil = MemberHistory.NEVER;
    List<Ownership> inOrder =
        tenures.stream().sorted(Comparator.comparingLong(Ownership::from)).toList();
    for (Ownership tenure : inOrder) {
      String owner = Words.name(tenure.member());
      if (ownedUntil < tenure.from()) {
        String length = Words.duration(tenure.from() - ownedUntil);
        canvas.bar(
            "pause",
            ownedUntil,
            tenure.from(),
            height,
            length,
            partition + " had no owner for " + length);
      }
      // A name must end before the mark of a redelivery, which is drawn on top.
      long clearUntil =
          again.stream()
              .mapToLong(run -> run.at())
              .filter(at -> at >= tenure.from())
              .reduce(tenure.activeUntil(), Math::min);
      canvas.bar(
          colour(tenure.trail()),
          tenure.from(),
          tenure.activeUntil(),
          height,
          canvas.fits(owner, tenure.from(), clearUntil) ? owner : "",
          partition + ": " + owner + " from " + moment(tenure.from()));
      if (tenure.activeUntil() < tenure.until()) {
        silence(owner, tenure.activeUntil(), tenure.until(), height);
      }
      ownedUntil = tenure == inOrder.get(0) ? tenure.until() : Math.max(ownedUntil, tenure.until());
    }
  }

  private void silence(String member, long from, long until, double height) {
    String length = Words.duration(until - from);
    canvas.bar(
        "silent", from, until, height, "silent " + length, member + " was silent for " + length);
  }

  private void lag() {
    SortedMap<Long, Long> curve =
        LagCurve.of(story.group, facts.domain.cluster(), axis.start(), axis.end());
    long peak = Collections.max(curve.values());
    canvas.heading("Lag");
    double top = canvas.y - 10;
    double base = top + LAG_HEIGHT;
    StringBuilder path = new StringBuilder("M" + Canvas.LEFT + " " + Markup.round(base));
    curve.forEach(
        (time, lag) ->
            path.append('H')
                .append(Markup.round(axis.place(time)))
                .append('V')
                .append(Markup.round(base - LAG_HEIGHT * lag / Math.max(1, peak))));
    canvas.svg.shape(
        "path",
        "Lag: at most " + peak + ", and " + curve.get(curve.lastKey()) + " at the end",
        "class",
        "lag",
        "d",
        path + "V" + Markup.round(base) + "z");
    if (story.group.partitions.keySet().stream()
        .map(facts.domain.cluster()::partition)
        .anyMatch(each -> each != null && each.hasLog() && each.log().startOffset() > 0)) {
      canvas.note("without the records that have since been deleted", axis.start(), 0);
    }
    if (peak > 0) {
      canvas.svg.element(
          "text", String.valueOf(peak), "class", "label", "x", Canvas.LEFT - 10, "y", top + 6);
    }
    canvas.svg.element("text", "0", "class", "label", "x", Canvas.LEFT - 10, "y", base + 2);
    canvas.y = base + 2;
  }

  private static String fate(MemberHistory gone) {
    return switch (gone.lastCause) {
      case MEMBER_LEFT -> "left";
      case SESSION_TIMED_OUT -> "session timed out";
      case POLL_INTERVAL_EXCEEDED -> "poll interval exceeded";
      case MEMBER_EVICTED -> "evicted";
      default -> "gone";
    };
  }

  private String colour(MemberHistory member) {
    return "member c" + Math.floorMod(story.laneOf(member), COLOURS);
  }

  private long end(Rebalance rebalance) {
    return rebalance.finishedAt().map(Instant::toEpochMilli).orElse(axis.end());
  }

  private String moment(long time) {
    return Words.moment(time - facts.history.since);
  }
}
