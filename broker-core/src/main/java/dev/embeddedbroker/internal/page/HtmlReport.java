package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.report.Facts;
import dev.embeddedbroker.internal.report.LastRecords;
import dev.embeddedbroker.internal.shared.text.ClassPathFiles;
import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Page;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.List;

/** The report as a page. The live page knows its parts by their {@code data-key}. */
final class HtmlReport {
  private static final String TITLE = "Embedded Broker report";
  private static final int MOST_TIMELINES = 20;
  private static final int MOST_TOPICS_WITH_RECORDS = 50;
  private static final int MOST_LINES = 200;

  private final Facts facts;
  private final Markup page = new Markup();

  private HtmlReport(Facts facts) {
    this.facts = facts;
  }

  static String of(Facts facts) {
    return Page.of(
        TITLE, ClassPathFiles.text(HtmlReport.class, "timeline.css"), new HtmlReport(facts).body());
  }

  private Markup body() {
    page.element("h1", TITLE).element("p", facts.heading(), "class", "dim");
    facts.hints.forEach(hint -> page.element("p", hint, "class", "hint"));
    int drawn = Math.min(MOST_TIMELINES, facts.groups.size());
    facts.groups.subList(0, drawn).forEach(group -> new GroupSection(facts, group).drawOn(page));
    list(
        "Other groups",
        facts.groups.stream()
            .skip(drawn)
            .map(group -> Words.quoted(group.id) + ": " + group.summary())
            .toList());
    list("Nodes and leaders", facts.clusterEvents());
    faults();
    list("Errors returned", facts.errors());
    list("Open transactions", facts.transactions());
    topics();
    return page;
  }

  private void faults() {
    if (facts.faults.isEmpty()) {
      return;
    }
    section("Faults");
    Table table = new Table(page, "", "Fault", "Set at", "Rule", "Hits", "What it hit");
    int number = 0;
    for (FaultBoard.Made made : facts.faults) {
      table
          .brief(String.valueOf(++number))
          .brief(Words.moment(made.at() - facts.history.since))
          .text(Words.plain(made.fault().toString()))
          .brief(Facts.hits(made.fault()))
          .lines(made.fault().sampleOfHits().stream().map(facts::describe).toList());
    }
    table.end();
    page.close();
  }

  private void topics() {
    List<ClusterTopic> topics = facts.topics();
    section("Topics");
    if (topics.isEmpty()) {
      page.element("p", "None.");
    }
    for (int i = 0; i < Math.min(MOST_LINES, topics.size()); i++) {
      ClusterTopic topic = topics.get(i);
      List<LastRecords.Shown> records =
          i < MOST_TOPICS_WITH_RECORDS ? facts.lastRecords(topic) : List.of();
      if (records.isEmpty()) {
        page.element("p", facts.describe(topic));
      } else {
        page.open("details", "class", "topic", "data-key", topic.name());
        page.element("summary", facts.describe(topic));
        records(records);
        page.close();
      }
    }
    if (topics.size() > MOST_LINES) {
      page.element("p", "... and " + (topics.size() - MOST_LINES) + " more");
    }
    page.close();
  }

  private void records(List<LastRecords.Shown> records) {
    int hidden = Math.max(0, records.size() - LastRecords.MOST);
    String caption = hidden == 0 ? "" : "Only the last " + LastRecords.MOST + " records are shown.";
    Table table = new Table(page, caption, "Partition", "Offset", "Key", "Value", "Headers");
    for (LastRecords.Shown record : records.subList(hidden, records.size())) {
      Markup headers = new Markup();
      for (LastRecords.Header header : record.headers()) {
        headers
            .open("div")
            .element("code", header.name())
            .text(": ")
            .append(content(header.value()))
            .close();
      }
      if (record.furtherHeaders() > 0) {
        headers.element("div", "and " + record.furtherHeaders() + " more", "class", "dim");
      }
      table
          .brief(String.valueOf(record.partition()))
          .brief(record.offset())
          .cell(content(record.key()))
          .cell(content(record.value()))
          .cell(headers);
    }
    table.end();
  }

  /** Our remark is set apart, so that no record's text can pass for one. */
  private static Markup content(LastRecords.Content content) {
    Markup cell = new Markup();
    if (!content.remark().isEmpty()) {
      cell.element("em", content.remark(), "class", "dim").text(" ");
    }
    return content.text().isEmpty() ? cell : cell.element("code", content.text());
  }

  private void list(String title, List<String> lines) {
    if (!lines.isEmpty()) {
      section(title);
      page.open("ul");
      Words.capped(lines, MOST_LINES).forEach(line -> page.element("li", line));
      page.close().close();
    }
  }

  private void section(String title) {
    page.open("section", "data-key", title).element("h2", title);
  }
}
