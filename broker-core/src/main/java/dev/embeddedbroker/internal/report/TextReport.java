package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.List;

/** The short form, which is read in a stack trace. */
public final class TextReport {
  private static final int MOST_LINES = 10;
  private static final int MOST_GROUPS = 5;
  private static final int MOST_MEMBERS = 6;
  private static final int MOST_REBALANCES = 3;

  private TextReport() {}

  public static String of(Facts facts) {
    List<String> lines = new ArrayList<>();
    lines.add(facts.heading());
    section(lines, "Hints", facts.hints);
    List<String> topics = facts.topics().stream().map(facts::describe).toList();
    section(lines, "Topics", topics.isEmpty() ? List.of("none") : Words.capped(topics, MOST_LINES));
    section(lines, "Groups", groups(facts.groups));
    section(lines, "Nodes and leaders", Words.capped(facts.clusterEvents(), MOST_LINES));
    section(lines, "Open transactions", Words.capped(facts.transactions(), MOST_LINES));
    section(lines, "Errors returned", Words.capped(facts.errors(), MOST_LINES));
    section(lines, "Faults", Words.capped(facts.faultLines(), MOST_LINES));
    return String.join("\n", lines);
  }

  private static List<String> groups(List<GroupFacts> groups) {
    List<String> lines = new ArrayList<>();
    for (GroupFacts group : groups.subList(0, Math.min(MOST_GROUPS, groups.size()))) {
      lines.add(Words.quoted(group.id) + ": " + group.summary());
      List<String> details = new ArrayList<>();
      List<String> members = group.members();
      if (!members.isEmpty()) {
        details.add("Members: " + Words.some(members, MOST_MEMBERS) + ".");
      }
      group.lag().ifPresent(lag -> details.add("It has " + lag + "."));
      details.addAll(group.reasons());
      details.addAll(group.rebalances(MOST_REBALANCES));
      details.forEach(detail -> lines.add("  " + detail));
    }
    if (groups.size() > MOST_GROUPS) {
      lines.add("... and " + (groups.size() - MOST_GROUPS) + " more");
    }
    return lines;
  }

  private static void section(List<String> lines, String title, List<String> body) {
    if (!body.isEmpty()) {
      lines.add(title + ":");
      body.forEach(line -> lines.add("  " + line));
    }
  }
}
