package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.fault.Hits;
import dev.embeddedbroker.internal.history.ClusterHistory;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.report.Facts;
import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;

/** The picture of one group: rebalances, faults, members, partitions and lag over time. */
final class Timeline {
  private static final int MOST_FAULTS = 8;
  // The room for one letter of a time, in percent of a wide screen's axis.
  private static final double LETTER = 0.9;
  // How much more room it takes on a narrow screen, which shows fewer times.
  private static final double NARROW = 2.6;

  private final Facts facts;
  private final GroupEvents story;
  private final TimeAxis axis;
  private final Markup page;

  Timeline(Facts facts, GroupEvents story, Markup page) {
    this.facts = facts;
    this.story = story;
    this.axis = new TimeAxis(story.events);
    this.page = page;
  }

  void draw() {
    String name = "Timeline of group " + Words.plain(story.group.id);
    page.open(
        "div", "class", "timeline", "data-key", "timeline", "role", "group", "aria-label", name);
    background();
    clock();
    rebalances();
    faults();
    clusterEvents();
    new OwnerLanes(story, axis, facts.history.since).drawOn(page);
    // A share group's lag leaves out what was acknowledged out of order, of which no past is kept.
    if (!story.group.isShared()) {
      lag();
    }
    page.close();
    legend();
  }

  private void background() {
    double spacing = LETTER * (moment(axis.end()).length() + 2);

    Markup labels = new Markup();
    page.open("div", "class", "backdrop");
    for (RebalanceValue rebalance : story.rebalances.values()) {
      String place = Row.span(axis, rebalance.startedAt().toEpochMilli(), end(rebalance));
      page.element("span", "", "class", "band", "style", place);
    }
    double freeWhenNarrow = 0;
    for (long tick : axis.ticks(spacing)) {
      double x = axis.place(tick);
      boolean major = x >= freeWhenNarrow && x + NARROW * spacing <= TimeAxis.WIDTH;
      freeWhenNarrow = major ? x + NARROW * spacing : freeWhenNarrow;
      if (x + spacing <= TimeAxis.WIDTH) {
        String rank = major ? "" : " minor";
        page.element("span", "", "class", "grid" + rank, "style", Row.left(axis, tick));
        labels.element("span", moment(tick), "class", "tick" + rank, "style", Row.left(axis, tick));
      }
    }
    page.close().open("div", "class", "ticks", "aria-hidden", true);
    page.element("span", "", "class", "label");
    page.open("span", "class", "track lane").append(labels).close().close();
  }

  private void clock() {
    if (axis.longGaps().isEmpty() && facts.history.jumps.isEmpty()) {
      return;
    }
    Row row = new Row(axis, "clock", 1);
    for (TimeAxis.Gap gap : axis.longGaps()) {
      if (facts.history.jumps.stream()
          .noneMatch(jump -> jump.from() <= gap.from() && gap.until() <= jump.until())) {
        String length = Words.duration(gap.millis());
        row.bar(
            "wait", gap.from(), gap.until(), length, length + " pass from " + moment(gap.from()));
      }
    }
    for (History.Jump jump : facts.history.jumps) {
      String length = Words.duration(jump.until() - jump.from());
      String tip = "The test moved the clock ahead by " + length + " at " + moment(jump.from());
      row.bar("jump", jump.from(), jump.until(), "+" + length, tip);
    }
    row.drawOn(page, "clock");
  }

  private void rebalances() {
    Row row = new Row(axis, "rebalances", 1);
    story.rebalances.forEach(
        (number, rebalance) ->
            row.bar(
                "rebalance",
                rebalance.startedAt().toEpochMilli(),
                end(rebalance),
                String.valueOf(number),
                "Rebalance " + number + ": " + rebalance.describe(story.names)));
    row.drawOn(page, "rebalances");
  }

  private void faults() {
    for (int i = Math.max(0, facts.faults.size() - MOST_FAULTS); i < facts.faults.size(); i++) {
      FaultBoard.Made made = facts.faults.get(i);
      String fault = Words.plain(made.fault().toString());
      Row row = new Row(axis, "fault " + (i + 1), 1);
      row.mark("armed", made.at(), "Set at " + moment(made.at()) + ": " + fault);
      long last = made.at();
      for (Hits.Hit hit : made.fault().sampleOfHits()) {
        last = hit.at();
        row.mark("hit", last, facts.describe(hit));
      }
      row.beside(fault, made.at(), last);
      row.drawOn(page, "fault " + i);
    }
  }

  private void clusterEvents() {
    List<ClusterHistory.Event> events = facts.history.cluster.events();
    if (!events.isEmpty()) {
      Row row = new Row(axis, "nodes", 1);
      for (ClusterHistory.Event event : events) {
        row.mark(
            event.isLoss() ? "loss" : "node", event.at(), moment(event.at()) + ": " + event.text());
      }
      row.drawOn(page, "nodes");
    }
  }

  private void lag() {
    SortedMap<Long, Long> curve =
        LagCurve.of(story.group, facts.domain.cluster(), axis.start(), axis.end());
    long peak = Collections.max(curve.values());
    StringBuilder path = new StringBuilder("M0 100");
    curve.forEach(
        (time, lag) ->
            path.append('H')
                .append(Markup.round(axis.place(time)))
                .append('V')
                .append(Markup.round(100 - 100.0 * lag / Math.max(1, peak))));
    String tip = "Lag: at most " + peak + ", and " + curve.get(curve.lastKey()) + " at the end";
    Markup track = new Markup();
    track.open("svg", "class", "lag", "viewBox", "0 0 100 100", "preserveAspectRatio", "none");
    track.open("path", "d", path + "V100z").element("title", tip).close().close();
    boolean anyDeleted =
        story.group.partitions.keySet().stream()
            .map(facts.domain.cluster()::partition)
            .anyMatch(each -> each != null && each.hasLog() && each.log().startOffset() > 0);
    page.element(
        "h3", anyDeleted ? "Lag, without the records that have since been deleted" : "Lag");
    Row.draw(page, "lag", "0 to " + peak, track, 1, List.of(tip));
  }

  private void legend() {
    page.open("p", "class", "legend");
    key("pause", "paused: no owner");
    key("silent", "owner silent");
    key("mark again", "records fetched twice");
    key("mark armed", "fault set");
    key("mark hit", "fault hit");
    if (!facts.history.cluster.events().isEmpty()) {
      key("mark node", "crash or election");
      key("mark loss", "records lost");
    }
    page.element("span", "Time is not to scale. Open a row for its details.").close();
  }

  private void key(String style, String meaning) {
    page.open("span").element("span", "", "class", "key " + style).text(meaning).close();
  }

  private long end(Rebalance rebalance) {
    return rebalance.finishedAt().map(Instant::toEpochMilli).orElse(axis.end());
  }

  private String moment(long time) {
    return Words.moment(time - facts.history.since);
  }
}
