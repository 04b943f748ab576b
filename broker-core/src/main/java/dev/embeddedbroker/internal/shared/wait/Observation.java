package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.simulator.internal.KafkaClients;
import dev.embeddedbroker.simulator.internal.Timers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Judges clients whose time is simulated, by what the simulator sees of their threads and timers.
 */
public final class Observation implements ClientObserver {
  // Kafka's defaults: an automatic commit comes within 5 s, and one of Streams within 30 s.
  private static final long POLLED_ON_MILLIS = 6000;
  private static final Duration PATIENCE_WITH_STREAMS = Duration.ofSeconds(35);
  // By then Kafka has aborted a transaction, and a producer has given up on a record.
  private static final Duration PATIENCE_WITH_TRAFFIC = Duration.ofSeconds(125);
  private static final Duration LONGEST_SETTLING = Duration.ofMillis(500);

  private final LongSupplier effects;
  private volatile List<Thread> busy = List.of();

  /** Takes a count that grows with each write, and each commit that moves an offset. */
  public Observation(LongSupplier effects) {
    this.effects = effects;
  }

  /** Comes before each look at the broker, so that nothing is on its way there. */
  public void settle() {
    busy = Timers.awaitBlocked(LONGEST_SETTLING);
  }

  @Override
  public List<String> producersHolding(Backlog backlog) {
    return KafkaClients.producersHolding().stream().filter(backlog.producers().isClient()).toList();
  }

  @Override
  public List<String> workPassedOn(Backlog backlog) {
    return busy.stream()
        .map(thread -> "The thread " + Words.quoted(thread.getName()) + " is at work.")
        .toList();
  }

  @Override
  public boolean isUnattended(Backlog.Unfinished consumer) {
    return !consumer.clientIds().isEmpty()
        && consumer.clientIds().stream()
            .map(KafkaClients::pollersOf)
            .allMatch(
                pollers ->
                    !pollers.isEmpty()
                        && pollers.stream()
                            .allMatch(each -> each == Thread.currentThread() || !each.isAlive()));
  }

  @Override
  public boolean willNotCommit(Backlog.Unfinished consumer) {
    return consumer.polledOnMillis() >= POLLED_ON_MILLIS;
  }

  @Override
  public boolean isOnlyYetToCommit(Backlog.Unfinished consumer) {
    return willNotCommit(consumer);
  }

  @Override
  public boolean isQuiet(Backlog backlog) {
    return busy.isEmpty();
  }

  @Override
  public boolean readerMayCome(Backlog backlog, Set<String> topics, Duration waited) {
    return false;
  }

  @Override
  public Duration patienceWithWork(Backlog backlog, Duration timeout) {
    return Collections.max(List.of(timeout, PATIENCE_WITH_STREAMS));
  }

  @Override
  public Duration patienceWithTraffic() {
    return PATIENCE_WITH_TRAFFIC;
  }

  @Override
  public BooleanSupplier timersOfOneWait(boolean slowOnesToo) {
    Timers timers = new Timers(effects, slowOnesToo);
    return () -> {
      try {
        return timers.letRun();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("Interrupted while waiting for the application's timers", e);
      }
    };
  }
}
