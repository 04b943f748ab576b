package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.report.Facts;
import dev.embeddedbroker.internal.report.GroupFacts;
import dev.embeddedbroker.internal.report.LastRecords;
import dev.embeddedbroker.internal.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The page. It has no script, and its policy forbids every request. */
final class HtmlReport {
  private static final int MOST_TIMELINES = 20;
  private static final int MOST_TOPICS_WITH_RECORDS = 50;
  private static final int MOST_LINES = 200;
  private static final int MOST_IN_A_CELL = 3;

  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Embedded Broker report</title>
      <style>
      body{font:14px/1.45 system-ui,sans-serif;color:#1f2937;background:#fff;max-width:1060px;margin:18px auto;padding:0 20px;overflow-wrap:anywhere}
      h1{font-size:20px;margin:0}h2{font-size:16px;margin:20px 0 6px}
      h2 small,.dim{color:#5b6573;font-weight:400;font-size:13px}h2 small{margin-left:10px}
      p{margin:3px 0}ul{margin:4px 0;padding-left:20px}summary{cursor:pointer}
      .hint{background:#fef9e7;border-left:4px solid #e0a800;padding:6px 10px;margin:8px 0}
      table{border-collapse:collapse;width:100%;font-size:13px;margin:8px 0}
      th,td{text-align:left;vertical-align:top;padding:4px 12px 4px 0;border-bottom:1px solid #e5e7eb}
      th{color:#5b6573;font-weight:600;white-space:nowrap}.short{white-space:nowrap}
      svg{display:block;width:100%;font-size:12px}svg text{fill:#1f2937}
      svg .tick{fill:#5b6573;text-anchor:middle;font-size:11px}.label,.before{text-anchor:end}
      svg .heading{font-weight:600}svg .note{fill:#5b6573}.on{pointer-events:none}
      svg .member-text,svg .rebalance-text{fill:#fff}svg .silent-text,svg .pause-text{fill:#7f1d1d}
      .grid{stroke:#e5e7eb}.rule{stroke:#d1d5db}.band{fill:#64748b;opacity:.1}
      .rebalance{fill:#475569;background:#475569}.jump{fill:#ddd6fe}.wait{fill:#e5e7eb}
      .pause{fill:#fb8f8f;background:#fb8f8f}.silent{fill:#fee2e2;background:#fee2e2}
      .again{fill:#fde047;background:#fde047;stroke:#1f2937}.hit{fill:#dc2626;background:#dc2626;stroke:#fff}
      .armed{fill:#fff;stroke:#dc2626;stroke-width:1.5}.lag{fill:#bfdbfe;fill-opacity:.8;stroke:#2563eb}
      .c0{fill:#2f6fb5}.c1{fill:#23856d}.c2{fill:#8156b0}.c3{fill:#a8690f}
      .c4{fill:#0e7f9b}.c5{fill:#607d1e}.c6{fill:#a84a8b}.c7{fill:#59629e}
      .legend{color:#5b6573;font-size:12px;margin-top:6px}.legend span{margin-right:16px;white-space:nowrap}
      .legend i{display:inline-block;width:16px;height:10px;margin-right:6px}
      .legend .again,.legend .hit,.legend .armed{width:7px;height:7px;transform:rotate(45deg);border:1px solid #dc2626}
      .legend .again{border-color:#1f2937}
      </style></head>
      """;

  private final Facts facts;
  private final Markup page = new Markup();

  private HtmlReport(Facts facts) {
    this.facts = facts;
  }

  static String of(Facts facts) {
    return HEAD + new HtmlReport(facts).body() + "</html>\n";
  }

  private Markup body() {
    page.open("body")
        .element("h1", "Embedded Broker report")
        .element("p", facts.heading(), "class", "dim");
    facts.hints.forEach(hint -> page.element("p", hint, "class", "hint"));
    int drawn = Math.min(MOST_TIMELINES, facts.groups.size());
    facts.groups.subList(0, drawn).forEach(this::group);
    list(
        "Other groups",
        facts.groups.stream()
            .skip(drawn)
            .map(group -> Words.quoted(group.id) + ": " + group.summary())
            .toList());
    list("Nodes and leaders", facts.clusterEvents());
    list("Faults", facts.faultLines());
    list("Errors returned", facts.errors());
    list("Open transactions", facts.transactions());
    topics();
    return page.close();
  }

  private void group(GroupFacts group) {
    page.open("h2")
        .text("Group " + Words.quoted(group.id))
        .element("small", group.summary())
        .close();
    group.lag().ifPresent(lag -> page.element("p", "It has " + lag + "."));
    group.reasons().forEach(reason -> page.element("p", reason));
    if (group.history == null || Facts.isDormant(group)) {
      return;
    }
    GroupEvents story = new GroupEvents(facts, group.history);
    new Timeline(facts, story).drawOn(page);
    page.open("p", "class", "legend");
    key("pause", "paused: no owner");
    key("silent", "owner silent");
    key("again", "records fetched twice");
    key("armed", "fault set");
    key("hit", "fault hit");
    page.element("span", "Time is not to scale. Point at anything for details.").close();
    if (!story.rebalances.isEmpty()) {
      page.open("table");
      header(List.of("#", "At", "Cause", "Paused", "Slowest", "Moved", "Fetched twice", "Lag"));
      story.rebalances.forEach(this::rebalance);
      page.close();
    }
  }

  private void key(String style, String meaning) {
    page.open("span").element("i", "", "class", style).text(meaning).close();
  }

  private void rebalance(int number, RebalanceValue rebalance) {
    page.open("tr");
    brief(String.valueOf(number));
    brief(Words.moment(rebalance.startedAt().toEpochMilli() - facts.history.since));
    cell(rebalance.triggers().stream().map(String::valueOf).toList());
    brief(rebalance.pauses().isEmpty() ? "" : Words.duration(rebalance.longestPause().toMillis()));
    page.element("td", rebalance.slowestMember().map(Words::name).orElse(""));
    cell(moves(rebalance));
    cell(
        rebalance
            .redeliveries()
            .map(runs -> runs.stream().map(HtmlReport::offsets).toList())
            .orElse(List.of("unknown")));
    OptionalLong after = rebalance.lagAfter();
    brief(
        rebalance.lagBefore()
            + (after.isPresent() ? " \u2192 " + after.getAsLong() : ", under way"));
    page.close();
  }

  /** One line for the partitions that went the same way. */
  private static List<String> moves(Rebalance rebalance) {
    Map<String, List<PartitionId>> byWay = new LinkedHashMap<>();
    for (Rebalance.Move move : rebalance.moves()) {
      String way =
          move.from().map(Words::name).orElse("nobody")
              + " \u2192 "
              + move.to().map(Words::name).orElse("nobody");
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

  private void brief(String text) {
    page.element("td", text, "class", "short");
  }

  private void cell(List<String> lines) {
    page.open("td");
    lines.stream().limit(MOST_IN_A_CELL).forEach(line -> page.element("div", line));
    if (lines.size() > MOST_IN_A_CELL) {
      List<String> rest = lines.subList(MOST_IN_A_CELL, lines.size());
      page.open("details").element("summary", rest.size() + " more");
      Words.capped(rest, MOST_LINES).forEach(line -> page.element("div", line));
      page.close();
    }
    page.close();
  }

  private void topics() {
    List<ClusterTopic> topics = facts.topics();
    page.element("h2", "Topics");
    if (topics.isEmpty()) {
      page.element("p", "None.");
    }
    for (int i = 0; i < Math.min(MOST_LINES, topics.size()); i++) {
      String line = facts.describe(topics.get(i));
      List<List<String>> records =
          i < MOST_TOPICS_WITH_RECORDS ? facts.lastRecords(topics.get(i)) : List.of();
      if (records.isEmpty()) {
        page.element("p", line);
        continue;
      }
      page.open("details").element("summary", line).open("table");
      header(LastRecords.COLUMNS);
      for (List<String> record : records) {
        page.open("tr");
        record.forEach(text -> page.element("td", text));
        page.close();
      }
      page.close().close();
    }
    if (topics.size() > MOST_LINES) {
      page.element("p", "... and " + (topics.size() - MOST_LINES) + " more");
    }
  }

  private void header(List<String> columns) {
    page.open("tr");
    columns.forEach(column -> page.element("th", column));
    page.close();
  }

  private void list(String title, List<String> lines) {
    if (!lines.isEmpty()) {
      page.element("h2", title).open("ul");
      Words.capped(lines, MOST_LINES).forEach(line -> page.element("li", line));
      page.close();
    }
  }
}
