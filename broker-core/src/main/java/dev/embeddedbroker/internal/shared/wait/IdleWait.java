package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.internal.shared.time.Expiry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** One wait for a broker's clients, on one thread. */
final class IdleWait {
  private static final Duration PATIENCE_WHILE_HELD = Duration.ofSeconds(1);
  private static final int PATIENCES_IN_ALL = 5;
  private static final Duration LEAST_IN_ALL = Duration.ofMinutes(3);

  private final Idle idle;
  private final Idle.Source source;
  private final ClientObserver observer;
  private final Goal goal;
  private final BooleanSupplier timersHaveRun;
  private final Set<String> awaitedReaders = new HashSet<>();
  private final long beganAt = System.nanoTime();
  private long busyAt = beganAt;
  private long lookedAt = beganAt;
  private boolean wasConsuming;
  private Deadline traffic;

  /**
   * @param excused the consumers whose unfinished records do not matter
   * @param needsReader whose unread records the wait cannot end without
   * @param betweenTests whether faults are gone, and unread records are about to be hidden
   */
  record Goal(
      Predicate<Backlog.Unfinished> excused,
      Predicate<Backlog.Sender> needsReader,
      boolean betweenTests) {}

  IdleWait(Idle idle, Goal goal) {
    this(idle, goal, false);
  }

  IdleWait(Idle idle, Goal goal, boolean awaitsSlowTimers) {
    this.idle = idle;
    this.source = idle.source;
    this.observer = idle.observer();
    this.goal = goal;
    this.timersHaveRun = observer.timersOfOneWait(awaitsSlowTimers);
    this.traffic = new Deadline(observer.patienceWithTraffic());
  }

  /** Waits until all is done, or until the deadline. */
  Look until(Expiry deadline) {
    while (true) {
      if (deadline.hasPassed()) {
        return lastLook();
      }
      Look look = look();
      if (look.isDone()
          && look.steady()
          && isCalm(look.backlog(), false)
          && timersHaveRun.getAsBoolean()) {
        return ended(look);
      }
      pauseAfter(look);
    }
  }

  /** Waits for as long as the work makes progress. Traffic that goes on does not keep it. */
  Look whileProgressing() {
    Look look = look();
    Deadline overall =
        new Deadline(
            Collections.max(List.of(idle.timeout().multipliedBy(PATIENCES_IN_ALL), LEAST_IN_ALL)));
    Duration patience = patience(look);
    Deadline progress = new Deadline(patience);
    while (true) {
      if (look.hasWork() ? progress.hasPassed() : hasEnded(look)) {
        return ended(look);
      }
      pauseAfter(look);
      Object before = look.progress();
      look = look();
      boolean moved = !before.equals(look.progress()) || !patience.equals(patience(look));
      if (!overall.hasPassed() && moved) {
        patience = patience(look);
        progress = new Deadline(patience);
      }
    }
  }

  /** As {@link #whileProgressing}, and then gives producers a time-out to send what they hold. */
  Look untilSent() {
    Deadline sending = new Deadline(idle.timeout());
    while (true) {
      Look look = whileProgressing();
      if (look.hasWork() || look.producers().isEmpty() || isHeld(look) || sending.hasPassed()) {
        return look;
      }
      awaitProducers(sending);
      traffic = new Deadline(observer.patienceWithTraffic());
    }
  }

  void awaitProducers(Deadline deadline) {
    while (!idle.producers(source.look()).isEmpty() && !deadline.hasPassed()) {
      source.pause();
    }
  }

  Look look() {
    return look(idle.timeout());
  }

  /** Leaves out what may not be the application's work, which must not fail a wait. */
  Look lastLook() {
    return look(Duration.ZERO);
  }

  // Work moves from consumers to other threads, to producers and back, so it is read in that order.
  private Look look(Duration patienceInDoubt) {
    lookedAt = System.nanoTime();
    Backlog before = source.look();
    boolean consuming = !unfinished(before).isEmpty();
    long now = System.nanoTime();
    // A consumer that was at work at the last look may have passed work on until just now.
    busyAt = consuming || wasConsuming ? now : busyAt;
    long wroteAt = now - TimeUnit.MILLISECONDS.toNanos(before.quietMillis());
    List<String> outside = new ArrayList<>(observer.workPassedOn(before));
    if (!consuming) {
      outside.addAll(before.handedOn().unfinished(before, patienceInDoubt));
    }
    outside.addAll(
        idle.outside.unfinished(
            beganAt, busyAt, wroteAt, patienceInDoubt.isZero(), goal.betweenTests));
    List<String> producers = idle.producers(before);
    Backlog after = consuming ? before : source.look();
    wasConsuming = !unfinished(after).isEmpty();
    return new Look(
        after,
        unfinished(after),
        outside,
        producers,
        unread(after),
        before.progress().equals(after.progress()));
  }

  // A task that outlasts a reset has failed its own test, and is no concern of the next.
  private Look ended(Look look) {
    Backlog backlog = look.backlog();
    if (goal.betweenTests || (!look.hasWork() && backlog.consumers().isEmpty())) {
      backlog.handedOn().endedAt(lookedAt);
    }
    return look;
  }

  private List<Backlog.Unfinished> unfinished(Backlog backlog) {
    return backlog.consumers().stream()
        .filter(each -> each.kind() == Backlog.Kind.STREAMS || !goal.excused.test(each))
        .toList();
  }

  // A test may show that a consumer skips old records. It cannot have meant that of one that it
  // had yet to wait for.
  private Set<String> unread(Backlog backlog) {
    Set<String> topics =
        idle.inputs()
            .owedAReader(
                backlog,
                each ->
                    goal.needsReader.test(each.sender())
                        && (!each.hasReader() || awaitedReaders.contains(each.topic())));
    awaitedReaders.addAll(topics);
    return topics;
  }

  private boolean hasEnded(Look look) {
    Backlog backlog = look.backlog();
    return (traffic.hasPassed()
            || (look.steady() && look.producers().isEmpty() && backlog.transactions().isEmpty()))
        && (goal.betweenTests || isCalm(backlog, traffic.hasPassed()))
        && timersHaveRun.getAsBoolean();
  }

  private boolean isCalm(Backlog backlog, boolean despiteJoining) {
    if (!backlog.joining().isEmpty() && !despiteJoining) {
      return false;
    }
    if (!traffic.hasPassed() && !observer.isQuiet(backlog)) {
      return false;
    }
    Set<String> topics = idle.inputs().openToAReader(backlog);
    return topics.isEmpty()
        || !observer.readerMayCome(backlog, topics, Duration.ofNanos(System.nanoTime() - beganAt));
  }

  private void pauseAfter(Look look) {
    if (look.hasWork()) {
      traffic = new Deadline(observer.patienceWithTraffic());
    }
    SharedPools.block(source::pause);
  }

  private Duration patience(Look look) {
    return isHeld(look)
        ? PATIENCE_WHILE_HELD
        : observer.patienceWithWork(look.backlog(), idle.timeout());
  }

  private boolean isHeld(Look look) {
    return look.backlog().held() && !goal.betweenTests;
  }
}
