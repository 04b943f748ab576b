package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Tells the unread records that an application is meant to read from those that perhaps nobody is.
 * Any thread may use it.
 */
public final class Inputs {
  private final Set<String> testProducers = ConcurrentHashMap.newKeySet();
  private final Set<String> readBack = ConcurrentHashMap.newKeySet();

  void addTestProducer(String clientId) {
    testProducers.add(clientId);
  }

  /** The test looks at the topic through its handle, so it may be the only reader. */
  public void readBack(String topic) {
    readBack.add(topic);
  }

  void testEnded() {
    readBack.clear();
  }

  boolean isTests(Backlog.Sender sender) {
    return sender.clientId() == null || testProducers.contains(sender.clientId());
  }

  /** The topics of the chosen records, if the application has read nothing that the test sent. */
  Set<String> owedAReader(Backlog backlog, Predicate<Backlog.Unread> chosen) {
    return backlog.held() || backlog.sendersHeard().stream().anyMatch(this::isTests)
        ? Set.of()
        : topics(
            backlog,
            chosen.and(each -> isTests(each.sender()) && !readBack.contains(each.topic())));
  }

  /**
   * The topics that have no reader, and might get one. Once consumers run, outputs are not such.
   */
  Set<String> openToAReader(Backlog backlog) {
    return topics(
        backlog, each -> !each.hasReader() && (isTests(each.sender()) || !backlog.anyHasRun()));
  }

  static String explain(Collection<String> topics, Backlog backlog) {
    boolean skipped =
        backlog.unread().stream()
            .anyMatch(each -> each.hasReader() && topics.contains(each.topic()));
    return "The records that the test sent to "
        + Words.some(topics.stream().map(Words::quoted).toList(), 5)
        + " have had no reader, so nothing has been shown. "
        + (skipped
            ? "A consumer reads there, but got none of them. Either it has stopped fetching, or it began past them, as"
                + " auto.offset.reset=latest makes it. For the latter, call awaitStable on its group before you send."
            : "Is the application running, and does it read that topic? If nobody is meant to, read the records back through the topic's handle first.");
  }

  private static Set<String> topics(Backlog backlog, Predicate<Backlog.Unread> chosen) {
    return backlog.unread().stream()
        .filter(chosen)
        .map(Backlog.Unread::topic)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
