package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.hooks.IdleHooks;
import dev.embeddedbroker.internal.hooks.OutsideWork;
import dev.embeddedbroker.internal.hooks.WaitHook;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.internal.shared.wait.IdleWait.Goal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Waits until a broker's clients have finished their work, and says what finished means for each
 * kind of wait. Any thread may use it.
 */
public final class Idle implements IdleHooks {
  final Source source;
  final OutsideWorks outside = new OutsideWorks();
  private final Inputs inputs = new Inputs();
  private final Duration timeout;
  private volatile ClientObserver observer;
  private volatile Runnable flush = () -> {};
  private volatile boolean endedWithNoReader;

  /** A broker, embedded or real. */
  public interface Source {
    Backlog look();

    /** Returns when something may have changed, and within a fraction of a second. */
    void pause();

    /** Says why a group has not finished, to follow a colon. */
    String whyBehind(String groupId);

    default WaitHook waits() {
      return WaitHook.NONE;
    }

    /** The lowest id of a thread that was made after the broker. It is asked once. */
    default long firstLaterThread() {
      return ClientThreads.nextId();
    }
  }

  public Idle(Source source, Duration timeout) {
    this.source = source;
    this.timeout = timeout;
    this.observer = new Guesswork(source.firstLaterThread());
  }

  @Override
  public Duration timeout() {
    return timeout;
  }

  @Override
  public void addTestProducer(String clientId) {
    inputs.addTestProducer(clientId);
  }

  @Override
  public String newTestGroup() {
    return Backlog.newTestGroup();
  }

  public Inputs inputs() {
    return inputs;
  }

  public ClientObserver observer() {
    return observer;
  }

  public void observeWith(ClientObserver replacement) {
    observer = replacement;
  }

  @Override
  public void flushWith(Runnable action) {
    flush = action;
  }

  @Override
  public Runnable alsoAwait(OutsideWork work) {
    return outside.add(work);
  }

  public void when(BooleanSupplier condition) {
    outside.addCondition(condition);
  }

  @Override
  public Runnable beginTest() {
    outside.beginTest();
    return outside::endTest;
  }

  /** Takes only commits for proof of a group's work, and throws if that is not done in time. */
  public void await(Duration limit) {
    // A test may call it only to let its producer send, and read the records back afterwards.
    Goal goal = new Goal(this::isAtRestAndOwesNoCommit, Backlog.Sender.HANDLE::equals, false);
    IdleWait wait = new IdleWait(this, goal);
    Look look =
        source
            .waits()
            .around(limit, left -> Optional.of(wait.until(new Deadline(left))).filter(Look::isDone))
            .orElseGet(wait::lastLook);
    if (!look.isDone()) {
      throw new AssertionError(
          Words.message(
              "The broker was not idle within "
                  + Words.duration(limit)
                  + "."
                  + look.explain(source)));
    }
    if (!withNoReader(look.backlog()).isEmpty()) {
      endedWithNoReader = true;
    }
  }

  /** As {@link #await}, but a group need not commit. Returns whether all came to rest in time. */
  public boolean awaitRest(Duration limit) {
    return waitFor(this::isAtRest, sender -> false).until(new Deadline(limit)).isDone();
  }

  @Override
  public boolean until(BooleanSupplier condition) {
    return source
        .waits()
        .around(
            timeout,
            left -> {
              Deadline expiry = new Deadline(left);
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
    Look look =
        waitFor(each -> each.polledOnMillis() > 0 || isAtRestAndOwesNoCommit(each), sender -> false)
            .look();
    return look.steady() && look.isDone() && look.backlog().joining().isEmpty();
  }

  /** Says what is under way now, if anything is. */
  Optional<String> underWay() {
    Look look = waitFor(this::isAtRest, sender -> false).lastLook();
    return look.isDone() ? Optional.empty() : Optional.of(look.explain(source));
  }

  /** Says so if records of the topic have had no reader. */
  Optional<String> lackOfReader(String topic) {
    Backlog backlog = source.look();
    return backlog.unread().stream().anyMatch(each -> each.topic().equals(topic))
        ? Optional.of(Inputs.explain(Set.of(topic), backlog))
        : Optional.empty();
  }

  /**
   * Lets work go on while it makes progress. Returns why more may yet come, if that is so.
   *
   * @param first whether the test has made no such assertion yet. Hours of slow timers for each one
   *     would use up its simulated time, and the end of the test checks them all again.
   */
  Optional<String> beforeAssertion(boolean first) {
    source.waits().beforeLook();
    Look look = waitForAssertion(this::isAtRest, first).whileProgressing();
    return reasonIf(look.hasWork() && !look.backlog().held(), look);
  }

  /** As {@link #beforeAssertion}, when not even the test will poll or flush again. */
  Optional<String> atEndOfTest() {
    Look look =
        waitForAssertion(
                each -> observer.willNotCommit(each) || isAtRestAndOwesNoCommit(each), true)
            .untilSent();
    return reasonIf(
        (look.hasWork() || !look.producers().isEmpty()) && !look.backlog().held(), look);
  }

  /**
   * As {@link #beforeAssertion}, but a group that reads the topic must have committed, or its next
   * rebalance would bring the records again.
   */
  Optional<String> awaitCommitsOn(String topic) {
    source.waits().beforeLook();
    Look look =
        waitFor(
                each ->
                    each.topics().contains(topic) ? isAtRestAndOwesNoCommit(each) : isAtRest(each),
                sender -> false)
            .untilSent();
    return reasonIf(look.hasWork() || !look.producers().isEmpty(), look);
  }

  /**
   * Lets consumers finish and producers send, since neither what was fetched nor what is buffered
   * can be recalled. Returns the test's failure if it leaves work for the next one all the same.
   */
  public Optional<String> beforeReset() {
    Goal goal =
        new Goal(
            each -> observer.isOnlyYetToCommit(each) || observer.isUnattended(each),
            sender -> false,
            true);
    Look look = new IdleWait(this, goal).untilSent();
    observer.testEnded(look.backlog().consumers());
    outside.blameOnThisTest(look.outside());
    boolean atWork =
        !look.outside().isEmpty() || !look.consumers().stream().allMatch(observer::mayBeUnattended);
    return reasonIf(atWork || !look.producers().isEmpty(), look)
        .map(
            why ->
                "This test left work unfinished, and its records may reach the next one. "
                    + (atWork
                        ? "Let the application finish, or close it, before the reset."
                        : "Flush or close their producer before the reset.")
                    + why);
  }

  /** Ends what is kept for one test. Returns its failure if a wait turns out to have been empty. */
  Optional<String> verify() {
    try {
      if (!endedWithNoReader) {
        return Optional.empty();
      }
      endedWithNoReader = false;
      Backlog backlog = source.look();
      return Optional.of(withNoReader(backlog))
          .filter(topics -> !topics.isEmpty())
          .map(topics -> "awaitIdle() had nothing to wait for. " + Inputs.explain(topics, backlog));
    } finally {
      inputs.testEnded();
    }
  }

  void awaitProducers() {
    waitFor(each -> true, sender -> false)
        .awaitProducers(new Deadline(observer.patienceWithTraffic()));
  }

  List<String> producers(Backlog backlog) {
    List<String> holding = observer.producersHolding(backlog);
    if (!holding.isEmpty()) {
      flush.run();
    }
    return holding;
  }

  private Set<String> withNoReader(Backlog backlog) {
    return inputs.owedAReader(backlog, each -> !each.hasReader());
  }

  private IdleWait waitFor(
      Predicate<Backlog.Unfinished> excused, Predicate<Backlog.Sender> needsReader) {
    return new IdleWait(this, new Goal(excused, needsReader, false));
  }

  // A search would pay for an hourly clean-up in each of its runs.
  private IdleWait waitForAssertion(Predicate<Backlog.Unfinished> excused, boolean slowTimers) {
    return new IdleWait(
        this,
        new Goal(excused, sender -> true, false),
        slowTimers && source.waits() == WaitHook.NONE);
  }

  private boolean isAtRest(Backlog.Unfinished consumer) {
    return observer.willNotCommit(consumer) || observer.isUnattended(consumer);
  }

  private boolean isAtRestAndOwesNoCommit(Backlog.Unfinished consumer) {
    return (consumer.kind() == Backlog.Kind.READER
            || consumer.kind() == Backlog.Kind.EARLY_COMMITTER)
        && isAtRest(consumer);
  }

  private Optional<String> reasonIf(boolean unfinished, Look look) {
    return unfinished ? Optional.of(look.explain(source)) : Optional.empty();
  }
}
