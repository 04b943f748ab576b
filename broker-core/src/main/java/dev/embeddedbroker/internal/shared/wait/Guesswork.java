package dev.embeddedbroker.internal.shared.wait;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Judges clients that run in real time: by pauses, their JMX metrics, and their threads. */
final class Guesswork implements ClientObserver {
  // For clients that publish no metrics: a commit can overtake the records sent before it.
  private static final long QUIET_MILLIS = 100;
  private static final Duration QUICK_START = Duration.ofSeconds(1);
  private static final Duration SLOW_START = Duration.ofSeconds(5);
  private static final Duration PATIENCE_WITH_TRAFFIC = Duration.ofSeconds(2);
  // Streams keeps output in its cache until it commits, by default every 30 s.
  private static final Duration PATIENCE_WITH_STREAMS = Duration.ofSeconds(35);
  // An automatic commit would have come by then.
  private static final long POLLED_ON_MILLIS = 6000;
  private static final long POLLED_ON_BRIEFLY_MILLIS = 1000;
  private static final long UNATTENDED_MILLIS = 2000;

  private final Set<String> awaitedInVain = ConcurrentHashMap.newKeySet();
  private final FlinkTasks flink = new FlinkTasks();
  private final long firstLaterThread;
  private volatile Set<String> slowToCommit = Set.of();

  Guesswork(long firstLaterThread) {
    this.firstLaterThread = firstLaterThread;
  }

  @Override
  public List<String> producersHolding(Backlog backlog) {
    return ProducerBuffers.holding(backlog.producers());
  }

  @Override
  public List<String> workPassedOn(Backlog backlog) {
    return flink.unfinished(backlog);
  }

  @Override
  public boolean isUnattended(Backlog.Unfinished consumer) {
    return !consumer.clientIds().isEmpty()
        && consumer.clientIds().stream().allMatch(id -> isUnattended(id, consumer.silentMillis()));
  }

  private boolean isUnattended(String clientId, long silentMillis) {
    List<Thread> pollers = PollingThreads.of(clientId);
    if (!pollers.isEmpty()
        && pollers.stream().allMatch(each -> each == Thread.currentThread() || !each.isAlive())) {
      return true;
    }
    if (PollingThreads.isKnownOnlyToCaller(clientId)
        && !ClientThreads.anyMayStartAClient(firstLaterThread)) {
      return true;
    }
    // A pool's thread may have polled it once for the test, or may poll it again in a moment.
    return silentMillis >= UNATTENDED_MILLIS
        && PollingThreads.publishesMetrics(clientId)
        && pollers.stream()
            .allMatch(each -> each == Thread.currentThread() || ClientThreads.hasNoTask(each));
  }

  @Override
  public boolean mayBeUnattended(Backlog.Unfinished consumer) {
    return !consumer.clientIds().isEmpty()
        && consumer.clientIds().stream().allMatch(PollingThreads::isKnownOnlyToCaller);
  }

  @Override
  public boolean willNotCommit(Backlog.Unfinished consumer) {
    return consumer.polledOnMillis() >= POLLED_ON_MILLIS;
  }

  @Override
  public boolean isOnlyYetToCommit(Backlog.Unfinished consumer) {
    return consumer.polledOnMillis()
        >= (slowToCommit.contains(consumer.id()) ? 1 : POLLED_ON_BRIEFLY_MILLIS);
  }

  @Override
  public boolean isQuiet(Backlog backlog) {
    return backlog.quietMillis() >= QUIET_MILLIS;
  }

  @Override
  public boolean readerMayCome(Backlog backlog, Set<String> topics, Duration waited) {
    if (waited.compareTo(SLOW_START) >= 0) {
      awaitedInVain.addAll(topics);
      return false;
    }
    if (!backlog.anyHasRun()
        && ((backlog.quietMillis() < QUICK_START.toMillis() && waited.compareTo(QUICK_START) < 0)
            || ClientThreads.anyCreatingAConsumer())) {
      return true;
    }
    return !awaitedInVain.containsAll(topics) && ClientThreads.anyMayStartAClient(firstLaterThread);
  }

  @Override
  public Duration patienceWithWork(Backlog backlog, Duration timeout) {
    return backlog.consumers().stream().anyMatch(each -> each.kind() == Backlog.Kind.STREAMS)
        ? Collections.max(List.of(timeout, PATIENCE_WITH_STREAMS))
        : timeout;
  }

  @Override
  public Duration patienceWithTraffic() {
    return PATIENCE_WITH_TRAFFIC;
  }

  @Override
  public void testEnded(List<Backlog.Unfinished> uncommitted) {
    slowToCommit = uncommitted.stream().map(Backlog.Unfinished::id).collect(Collectors.toSet());
  }
}
