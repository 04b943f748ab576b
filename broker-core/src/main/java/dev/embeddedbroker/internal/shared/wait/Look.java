package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What one wait still waits for.
 *
 * @param outside the unfinished work that the broker cannot see, in sentences
 * @param producers the client ids of those that hold records
 * @param unread the topics whose records must first find a reader
 * @param steady whether no consumer moved on during the look
 */
record Look(
    Backlog backlog,
    List<Backlog.Unfinished> consumers,
    List<String> outside,
    List<String> producers,
    Set<String> unread,
    boolean steady) {
  private static final int SHOWN = 3;

  boolean hasWork() {
    return !consumers.isEmpty() || !outside.isEmpty() || !unread.isEmpty();
  }

  boolean isDone() {
    return !hasWork() && producers.isEmpty() && backlog.transactions().isEmpty();
  }

  /** A value that changes whenever the work moves on. */
  Object progress() {
    return List.of(
        consumers.stream().map(Backlog.Unfinished::id).toList(), outside, backlog.progress());
  }

  /** Begins each reason on a new line. */
  String explain(Idle.Source source) {
    List<String> lines = new ArrayList<>();
    consumers.stream().limit(SHOWN).forEach(consumer -> lines.add(explain(consumer, source)));
    outside.stream().limit(SHOWN).forEach(lines::add);
    if (!unread.isEmpty() && consumers.isEmpty()) {
      lines.add(Inputs.explain(unread, backlog));
    }
    if (!backlog.transactions().isEmpty()) {
      lines.add("A transaction is open: " + Words.some(backlog.transactions(), 5) + ".");
    }
    if (!producers.isEmpty()) {
      lines.add(
          "Records linger or wait for a retry in the producer(s) "
              + Words.some(producers.stream().map(Words::quoted).toList(), 5)
              + ".");
    }
    return "\n" + String.join("\n", lines);
  }

  private static String explain(Backlog.Unfinished consumer, Idle.Source source) {
    String id = Words.quoted(consumer.id());
    if (consumer.kind() == Backlog.Kind.EARLY_COMMITTER) {
      return CaughtUp.explainEarlyCommit(consumer);
    }
    if (consumer.kind() != Backlog.Kind.READER) {
      return "Group " + id + " has not finished: " + source.whyBehind(consumer.id());
    }
    return "Consumer "
        + id
        + ", which assigns itself partitions, has not finished "
        + Words.some(consumer.topics().stream().sorted().map(Words::quoted).toList(), 5)
        + (consumer.polledOnMillis() > 0
            ? ": it has yet to commit."
            : ": it has records to poll, or has not come back for more since it got some.");
  }
}
