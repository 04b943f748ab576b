package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.history.MemberNames;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.history.Tenures;
import dev.embeddedbroker.internal.report.Facts;
import dev.embeddedbroker.internal.report.GroupFacts;
import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** One group on the page: where it stands, its timeline, and the table of its rebalances. */
final class GroupSection {
  private final Facts facts;
  private final GroupFacts group;
  private final MemberNames names;

  GroupSection(Facts facts, GroupFacts group) {
    this.facts = facts;
    this.group = group;
    this.names = group.names();
  }

  void drawOn(Markup page) {
    page.open("section", "data-key", "group " + Words.plain(group.id));
    page.open("h2")
        .text("Group " + Words.quoted(group.id) + " ")
        .element("small", group.summary())
        .close();
    group.lag().ifPresent(lag -> page.element("p", "It has " + lag + "."));
    group.reasons().forEach(reason -> page.element("p", reason));
    if (group.history != null && !Facts.isDormant(group)) {
      GroupEvents story = new GroupEvents(facts, group.history, names);
      new Timeline(facts, story, page).draw();
      if (!story.rebalances.isEmpty()) {
        Table table =
            new Table(
                page,
                "",
                "Rebalance",
                "At",
                "Cause",
                "Paused",
                "Slowest",
                "Moved",
                "Fetched twice",
                "Lag");
        story.rebalances.forEach(
            (number, rebalance) -> {
              rebalance(table, number, rebalance);
              story
                  .tenures
                  .pauseAfter(rebalance)
                  .ifPresent(pause -> pause(table, rebalance, pause));
            });
        table.end();
      }
    }
    page.close();
  }

  private void rebalance(Table table, int number, RebalanceValue rebalance) {
    OptionalLong after = rebalance.lagAfter();
    table
        .brief(String.valueOf(number))
        .brief(Words.moment(rebalance.startedAt().toEpochMilli() - facts.history.since))
        .lines(rebalance.causes(names))
        .brief(rebalance.pauses().isEmpty() ? "" : Words.duration(rebalance.longestPause()))
        .text(rebalance.slowestMember().map(names::of).orElse(""))
        .lines(moves(rebalance))
        .lines(
            rebalance
                .redeliveries()
                .map(runs -> runs.stream().map(GroupSection::offsets).toList())
                .orElse(List.of("unknown")))
        .brief(
            rebalance.lagBefore()
                + (after.isPresent() ? " \u2192 " + after.getAsLong() : ", under way"));
  }

  private void pause(Table table, Rebalance before, Tenures.Pause pause) {
    table
        .brief("")
        .brief(Words.moment(pause.from() - facts.history.since))
        .text(group.whyPausedAfter(before))
        .brief(Words.duration(pause.millis()))
        .text("")
        .text("")
        .text("")
        .text("");
  }

  /** One line for the partitions that went the same way. */
  private List<String> moves(Rebalance rebalance) {
    Map<String, List<PartitionId>> byWay = new LinkedHashMap<>();
    for (Rebalance.Move move : rebalance.moves()) {
      String way =
          move.from().map(names::of).orElse("nobody")
              + " \u2192 "
              + move.to().map(names::of).orElse("nobody");
      byWay.computeIfAbsent(way, key -> new ArrayList<>()).add(move.partition());
    }
    return byWay.entrySet().stream()
        .map(entry -> Words.partitions(entry.getValue()) + ": " + entry.getKey())
        .toList();
  }

  private static String offsets(Rebalance.Redelivery run) {
    return run.partition()
        + (run.firstOffset() == run.lastOffset()
            ? ": offset "
            : ": offsets " + run.firstOffset() + "..")
        + run.lastOffset();
  }
}
