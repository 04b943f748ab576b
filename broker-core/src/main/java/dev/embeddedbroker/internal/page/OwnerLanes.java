package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.history.MemberHistory;
import dev.embeddedbroker.internal.history.Ownership;
import dev.embeddedbroker.internal.history.RebalanceValue.RedeliveryValue;
import dev.embeddedbroker.internal.history.Tenures;
import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The lanes of a group's members, and of the partitions that they own. */
final class OwnerLanes {
  private static final int COLOURS = 8;
  private static final int MOST_ROWS = 24;

  private final GroupEvents story;
  private final TimeAxis axis;
  private final long since;
  private final Map<PartitionId, List<RedeliveryValue>> redeliveries;

  OwnerLanes(GroupEvents story, TimeAxis axis, long since) {
    this.story = story;
    this.axis = axis;
    this.since = since;
    this.redeliveries =
        story.redeliveries.stream().collect(Collectors.groupingBy(RedeliveryValue::partition));
  }

  void drawOn(Markup page) {
    rows(
        page,
        "Members",
        story.memberLanes,
        lane -> story.names.of(lane.get(0).value),
        this::member);
    rows(
        page,
        "Partitions, by owner",
        story.tenures.partitions(),
        id -> Words.plain(id.toString()),
        this::partition);
  }

  /** Where lanes are many, several share a row, which is named for its first. */
  private <T> void rows(
      Markup page,
      String heading,
      List<T> lanes,
      Function<T, String> name,
      BiConsumer<Row, T> draw) {
    page.element("h3", heading);
    int inARow = (lanes.size() + MOST_ROWS - 1) / MOST_ROWS;
    for (int first = 0; first < lanes.size(); first += inARow) {
      List<T> own = lanes.subList(first, Math.min(lanes.size(), first + inARow));
      String label = name.apply(own.get(0));
      Row row = new Row(axis, own.size() == 1 ? label : label + " +" + (own.size() - 1), inARow);
      for (int i = 0; i < own.size(); i++) {
        if (i > 0) {
          row.nextLane();
        }
        draw.accept(row, own.get(i));
      }
      row.drawOn(page, heading + " " + label);
    }
  }

  private void member(Row row, List<MemberHistory> stays) {
    for (MemberHistory member : stays) {
      String name = story.names.of(member.value);
      boolean left = member.leftAt != MemberHistory.NEVER;
      row.bar(
          colour(member),
          member.joinedAt,
          left ? Math.min(member.heardAt, member.leftAt) : member.leftAt,
          "",
          name
              + " joined at "
              + moment(member.joinedAt)
              + " as "
              + Words.plain(member.value.memberId())
              + "; "
              + (left ? fate(member) + " at " + moment(member.leftAt) : "still a member"));
      if (left && member.heardAt < member.leftAt) {
        silence(row, name, member.heardAt, member.leftAt);
      }
      if (left && member == stays.get(stays.size() - 1)) {
        row.after(fate(member), member.leftAt);
      }
    }
  }

  private void partition(Row row, PartitionId id) {
    String partition = Words.plain(id.toString());
    List<RedeliveryValue> again = redeliveries.getOrDefault(id, List.of());
    for (Tenures.Pause pause : story.tenures.pauses(id)) {
      String length = Words.duration(pause.millis());
      row.bar(
          "pause", pause.from(), pause.until(), length, partition + " had no owner for " + length);
    }
    for (Ownership tenure : story.tenures.of(id)) {
      String owner = story.names.of(tenure.member());
      String tip = partition + ": " + owner + " from " + moment(tenure.from());
      long firstMark =
          again.stream()
              .mapToLong(RedeliveryValue::at)
              .filter(at -> at >= tenure.from())
              .reduce(tenure.activeUntil(), Math::min);
      row.bar(colour(tenure.trail()), tenure.from(), firstMark, tenure.activeUntil(), owner, tip);
      if (tenure.activeUntil() < tenure.until()) {
        silence(row, owner, tenure.activeUntil(), tenure.until());
      }
    }
    for (RedeliveryValue run : again) {
      row.mark(
          "again", run.at(), Words.count(run.count(), "record") + ": " + run.describe(story.names));
    }
  }

  private static void silence(Row row, String member, long from, long until) {
    String length = Words.duration(until - from);
    row.bar("silent", from, until, "silent " + length, member + " was silent for " + length);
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
    return "c" + Math.floorMod(story.laneOf(member), COLOURS);
  }

  private String moment(long time) {
    return Words.moment(time - since);
  }
}
