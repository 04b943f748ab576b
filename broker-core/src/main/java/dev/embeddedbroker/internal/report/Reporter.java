package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.JournalStage;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the broker's state and history into words. Use it on the broker's thread. */
public final class Reporter {
  private static final int MOST_NAMES = 10;
  private static final String STREAMS_COMMITS =
      "Kafka Streams commits, and sends the results that it has cached, every commit.interval.ms; the default is 30 s. broker.streamsConfig(id) shortens it.";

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

  public Facts facts(@Nullable RegistryHost registry) {
    return new Facts(domain, history, faults.made(), journal.requests(), registry);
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
    String unread = group.state != null && group.readsNothing() ? "it reads no partition; " : "";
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
    List<String> hints =
        new ArrayList<>(new Hints(domain, history, journal.requests()).all(awaited));
    for (GroupState each : awaited.isEmpty() ? List.<GroupState>of() : domain.groups().all()) {
      if (Backlog.isStreams(each.members())
          && new GroupFacts(domain.groups(), history, each.id()).lacksOnlyCommits()) {
        hints.add(
            "Group " + Words.quoted(each.id()) + " has fetched every record. " + STREAMS_COMMITS);
      }
    }
    return lines(hints.stream().map(hint -> "Hint: " + hint).toList());
  }

  /** Only for a wait that has timed out: at any other moment both states are normal. */
  private String pollHint(GroupFacts group) {
    if (domain.groups().all().isEmpty()) {
      return "\nHint: A consumer joins its group only inside poll(), so another thread must poll it while the test waits.";
    }
    if (group.lacksOnlyCommits()) {
      return "\nHint: The group has fetched every record. "
          + (group.isStreams()
              ? STREAMS_COMMITS
              : "If it commits automatically, it does so only while it is polled, every auto.commit.interval.ms; the default is 5 s.");
    }
    return group.lagsOnUnknownPartition()
        ? "\nHint: A classic consumer learns of a new partition when it refreshes its metadata, every metadata.max.age.ms; the default is 5 min."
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
}
