package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.JournalStage;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.text.Names;
import dev.embeddedbroker.internal.text.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts the broker's state and history into words. Use it on the broker's thread. */
public final class Reporter {
  private static final int MOST_NAMES = 10;

  private final Domain domain;
  private final History history;
  private final FaultBoard faults;
  private final JournalStage journal;

  public Reporter(Domain domain, History history, FaultBoard faults, JournalStage journal) {
    this.domain = domain;
    this.history = history;
    this.faults = faults;
    this.journal = journal;
  }

  public Report report() {
    Facts facts = new Facts(domain, history, faults.made(), journal.requests());
    return new ReportValue(TextReport.of(facts), HtmlReport.of(facts));
  }

  /** The state and members of a group, to follow a colon. */
  public String state(String groupId) {
    return state(new GroupFacts(domain.groups(), history, groupId));
  }

  public String whyNotStable(String groupId) {
    GroupFacts group = new GroupFacts(domain.groups(), history, groupId);
    return state(group)
        + lines(group.waits())
        + lines(group.rebalances(1))
        + pollHint(group)
        + hints(Set.of());
  }

  public String whyBehind(String groupId) {
    GroupFacts group = new GroupFacts(domain.groups(), history, groupId);
    String unread =
        group.state != null && group.readsNothing() ? "it has no assignment and no commit; " : "";
    return group.lag().map(lag -> lag + ".").orElseGet(() -> unread + state(group))
        + lines(group.reasons())
        + pollHint(group)
        + hints(Set.of());
  }

  /**
   * A line for each hint, each after a line break.
   *
   * @param awaited the topics that the test waits on
   */
  public String hints(Set<String> awaited) {
    return lines(
        new Hints(domain, history, journal.requests())
            .all(awaited).stream().map(hint -> "Hint: " + hint).toList());
  }

  /** Only for a wait that has timed out: at any other moment both states are normal. */
  private String pollHint(GroupFacts group) {
    if (domain.groups().all().isEmpty()) {
      return "\nHint: A consumer joins its group only inside poll(), so another thread must poll it while the test waits.";
    }
    return group.lacksOnlyCommits()
        ? "\nHint: The group has fetched every record. If it commits automatically, it does so only while it is polled, every auto.commit.interval.ms; the default is 5 s."
        : "";
  }

  private String state(GroupFacts group) {
    if (group.state == null) {
      List<String> ids =
          domain.groups().all().stream().map(each -> Words.plain(each.id())).toList();
      return "it does not exist. The groups are " + Names.mostLike(group.id, ids) + ".";
    }
    return "it is "
        + group.state.stateName()
        + " with the members ["
        + Words.some(group.members(), MOST_NAMES)
        + "].";
  }

  private static String lines(List<String> lines) {
    return lines.stream().map(line -> "\n" + line).collect(Collectors.joining());
  }

  private record ReportValue(String text, String html) implements Report {
    @Override
    public String toString() {
      return text;
    }
  }
}
