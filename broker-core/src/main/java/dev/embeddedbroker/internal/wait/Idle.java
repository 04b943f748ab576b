package dev.embeddedbroker.internal.wait;

import dev.embeddedbroker.internal.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waits until a broker's clients have finished their work. Any thread may use it. */
public final class Idle {
  // For clients that publish no metrics: a commit can overtake the records that were sent before
  // it.
  private static final long QUIET_MILLIS = 100;
  private static final long QUIET_BEFORE_FIRST_GROUP_MILLIS = 1000;
  private static final Duration PATIENCE_WITH_TRAFFIC = Duration.ofSeconds(2);
  private static final Duration PATIENCE_WITH_GROUPS = Duration.ofSeconds(10);
  private static final Duration PATIENCE_WHILE_HELD = Duration.ofSeconds(1);
  // Streams keeps output in its cache until it commits, by default every 30 s.
  private static final Duration PATIENCE_WITH_STREAMS = Duration.ofSeconds(35);
  // An automatic commit would have come by then, so the group has chosen not to commit.
  private static final long POLLED_ON_MILLIS = 6000;
  private static final long POLLED_ON_BEFORE_RESET_MILLIS = 1000;
  private static final int PATIENCES_IN_ALL = 5;

  private final Source source;
  private final Duration timeout;
  private final Set<String> slowToCommit = ConcurrentHashMap.newKeySet();
  private final List<OutsideWork> outside = new CopyOnWriteArrayList<>();
  private volatile long beganAt;
  private volatile long busyAt;
  private volatile Runnable flush = () -> {};
  private volatile @Nullable Stuck stuck;

  /** A broker, embedded or real. */
  public interface Source {
    Backlog look();

    /** Returns when something may have changed, and within a fraction of a second. */
    void pause();

    /** Says why a group has not finished, to follow a colon. */
    String whyBehind(String groupId);

    default Pace pace() {
      return Pace.USUAL;
    }
  }

  /** Both kinds of broker give the test kit theirs. */
  public interface Owner {
    Idle idle();
  }

  private record Stuck(List<String> groups, Object commits) {}

  private record Look(
      Backlog backlog, List<String> groups, List<String> producers, boolean steady) {}

  public Idle(Source source, Duration timeout) {
    this.source = source;
    this.timeout = timeout;
  }

  public Duration timeout() {
    return timeout;
  }

  /** Sets how producers that linger are made to send. It must not block for long. */
  public void flushWith(Runnable action) {
    flush = action;
  }

  /** Makes every wait for idleness wait for this work too. Returns what ends that. */
  public Runnable alsoAwait(OutsideWork work) {
    outside.add(work);
    return () -> outside.remove(work);
  }

  public void when(BooleanSupplier condition) {
    outside.add(new IdleCondition(condition));
  }

  /** Takes only commits for proof, and throws if the work is not done in time. */
  public void await(Duration limit) {
    if (source.pace().await(limit, this::awaitDone).isEmpty()) {
      throw new AssertionError(
          Words.message(
              "The broker was not idle within "
                  + Words.duration(limit)
                  + "."
                  + explain(look(group -> false))));
    }
  }

  /** Returns whether the condition came true within the default time-out. */
  public boolean until(BooleanSupplier condition) {
    return source
        .pace()
        .await(
            timeout,
            expiry -> {
              while (true) {
                boolean last = expiry.hasPassed();
                if (condition.getAsBoolean()) {
                  return Optional.of(true);
                }
                if (last) {
                  return Optional.empty();
                }
                source.pause();
              }
            })
        .isPresent();
  }

  /** Whether nothing is under way. A group that polls on after its last record need not commit. */
  public boolean hasSettled() {
    Look look = look(group -> group.polledOnMillis() > 0);
    return look.steady
        && look.groups.isEmpty()
        && look.producers.isEmpty()
        && look.backlog.transactions().isEmpty()
        && look.backlog.joining().isEmpty();
  }

  private Optional<Boolean> awaitDone(Expiry deadline) {
    beganAt = System.nanoTime();
    busyAt = beganAt;
    Deadline traffic = new Deadline(PATIENCE_WITH_TRAFFIC);
    while (true) {
      boolean last = deadline.hasPassed();
      Look look = look(group -> false);
      boolean done =
          look.groups.isEmpty()
              && look.producers.isEmpty()
              && look.backlog.transactions().isEmpty();
      if (!look.groups.isEmpty()) {
        traffic = new Deadline(PATIENCE_WITH_TRAFFIC);
      }
      // A producer that never stops must not keep a wait from ending, if no group has to read it.
      boolean settled = look.backlog.joining().isEmpty() && isQuiet(look.backlog, traffic);
      if (done && (last || (look.steady && settled))) {
        return Optional.of(true);
      }
      if (last) {
        return Optional.empty();
      }
      source.pause();
    }
  }

  /**
   * Lets work go on while it makes progress. The check at the test's end deals with what is left.
   */
  public void beforeAssertion() {
    source.pace().settle();
    Duration patience = min(PATIENCE_WITH_GROUPS, timeout);
    settle(this::hasChosenNotToCommit, backlog -> patienceFor(backlog, patience), this::isCalm);
  }

  /** Returns why it cannot be told that nothing more will come, if that is so. */
  public Optional<String> atEndOfTest() {
    Look look =
        settle(
            this::hasChosenNotToCommit,
            backlog -> backlog.held() ? PATIENCE_WHILE_HELD : timeout,
            this::isCalm);
    return look.groups.isEmpty() || look.backlog.held()
        ? Optional.empty()
        : Optional.of(explain(look));
  }

  /**
   * Lets groups finish and producers send, since neither what was fetched nor what is buffered can
   * be recalled. Returns what will reach the next test all the same, if anything.
   */
  public Optional<String> beforeReset() {
    Duration patience = min(PATIENCE_WITH_GROUPS, timeout);
    Deadline sending = new Deadline(timeout);
    while (true) {
      Look look =
          settle(
              group ->
                  group.polledOnMillis()
                      >= (slowToCommit.contains(group.id()) ? 1 : POLLED_ON_BEFORE_RESET_MILLIS),
              backlog -> patienceFor(backlog, patience),
              (backlog, traffic) -> traffic.hasPassed() || backlog.transactions().isEmpty());
      if (look.producers.isEmpty()) {
        slowToCommit.clear();
        look.backlog.groups().forEach(group -> slowToCommit.add(group.id()));
        return Optional.empty();
      }
      if (sending.hasPassed()) {
        return Optional.of(explain(look));
      }
      awaitProducers(sending);
    }
  }

  void awaitProducers() {
    awaitProducers(new Deadline(PATIENCE_WITH_TRAFFIC));
  }

  private void awaitProducers(Deadline deadline) {
    while (!producers(source.look()).isEmpty() && !deadline.hasPassed()) {
      source.pause();
    }
  }

  private Look settle(
      Predicate<Backlog.Unfinished> excused,
      Function<Backlog, Duration> patience,
      BiPredicate<Backlog, Deadline> calm) {
    beganAt = System.nanoTime();
    busyAt = beganAt;
    Deadline overall =
        new Deadline(max(timeout, PATIENCE_WITH_STREAMS).multipliedBy(PATIENCES_IN_ALL));
    Deadline traffic = new Deadline(PATIENCE_WITH_TRAFFIC);
    Look look = look(excused);
    Deadline progress = new Deadline(patience.apply(look.backlog));
    while (true) {
      Stuck now = new Stuck(look.groups, look.backlog.commits());
      boolean done = look.groups.isEmpty();
      if (!done && (progress.hasPassed() || overall.hasPassed())) {
        stuck = now;
        return look;
      }
      boolean sent = (look.steady && look.producers.isEmpty()) || traffic.hasPassed();
      if (done && sent && calm.test(look.backlog, traffic)) {
        return look;
      }
      source.pause();
      look = look(excused);
      if (!now.equals(new Stuck(look.groups, look.backlog.commits()))) {
        progress = new Deadline(patience.apply(look.backlog));
      }
      if (!look.groups.isEmpty() && !overall.hasPassed()) {
        traffic = new Deadline(PATIENCE_WITH_TRAFFIC);
      }
    }
  }

  /** A group that was waited for in vain, and has not moved since, does not slow every test. */
  private Duration patienceFor(Backlog backlog, Duration usual) {
    Stuck last = stuck;
    if (last != null
        && last.commits.equals(backlog.commits())
        && backlog.groups().stream().allMatch(group -> last.groups.contains(group.id()))) {
      return Duration.ofMillis(QUIET_MILLIS);
    }
    if (backlog.held()) {
      return PATIENCE_WHILE_HELD;
    }
    return backlog.groups().stream().anyMatch(Backlog.Unfinished::isStreams)
        ? PATIENCE_WITH_STREAMS
        : usual;
  }

  private boolean hasChosenNotToCommit(Backlog.Unfinished group) {
    return group.polledOnMillis() >= (source.pace().isHasty() ? QUIET_MILLIS : POLLED_ON_MILLIS);
  }

  private boolean isCalm(Backlog backlog, Deadline traffic) {
    return (traffic.hasPassed()
            || (backlog.transactions().isEmpty() && backlog.joining().isEmpty()))
        && isQuiet(backlog, traffic);
  }

  private static boolean isQuiet(Backlog backlog, Deadline traffic) {
    if (traffic.hasPassed()) {
      return true;
    }
    return backlog.awaitsFirstGroup()
        ? backlog.quietMillis() >= QUIET_BEFORE_FIRST_GROUP_MILLIS
            && !ClientThreads.anyCreatingAConsumer()
        : backlog.quietMillis() >= QUIET_MILLIS;
  }

  // Work moves between groups and producers, so the groups are read on both sides of the producers.
  private Look look(Predicate<Backlog.Unfinished> excused) {
    Backlog before = source.look();
    if (!unfinished(before, excused).isEmpty()) {
      busyAt = System.nanoTime();
    }
    long wroteAt = System.nanoTime() - Math.min(before.quietMillis(), 60_000) * 1_000_000;
    List<String> other =
        outside.stream()
            .flatMap(work -> work.unfinished(beganAt, busyAt, wroteAt).stream())
            .toList();
    List<String> producers = producers(before);
    Backlog after = unfinished(before, excused).isEmpty() ? source.look() : before;
    return new Look(
        after,
        Stream.concat(unfinished(after, excused).stream(), other.stream()).toList(),
        producers,
        before.commits().equals(after.commits()));
  }

  private static List<String> unfinished(Backlog backlog, Predicate<Backlog.Unfinished> excused) {
    return backlog.groups().stream()
        .filter(group -> group.isStreams() || !excused.test(group))
        .map(Backlog.Unfinished::id)
        .toList();
  }

  private List<String> producers(Backlog backlog) {
    Map<String, Boolean> holding = ProducerBuffers.of(backlog.isClient());
    if (holding.containsValue(true)) {
      flush.run();
    }
    backlog.retrying().forEach(clientId -> holding.putIfAbsent(clientId, true));
    holding.values().removeIf(holds -> !holds);
    return List.copyOf(holding.keySet());
  }

  private String explain(Look look) {
    List<String> lines = new ArrayList<>();
    look.groups.stream()
        .limit(3)
        .forEach(
            id ->
                lines.add(
                    look.backlog.groups().stream().noneMatch(group -> group.id().equals(id))
                        ? id
                        : "Group "
                            + Words.quoted(id)
                            + " has not finished: "
                            + source.whyBehind(id)));
    if (!look.backlog.transactions().isEmpty()) {
      lines.add("A transaction is open: " + Words.some(look.backlog.transactions(), 5) + ".");
    }
    if (!look.producers.isEmpty()) {
      lines.add(
          "Records linger or wait for a retry in the producer(s) "
              + Words.some(look.producers.stream().map(Words::quoted).toList(), 5)
              + ".");
    }
    return "\n" + String.join("\n", lines);
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }

  private static Duration max(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
