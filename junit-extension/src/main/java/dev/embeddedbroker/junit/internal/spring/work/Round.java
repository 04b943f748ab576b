package dev.embeddedbroker.junit.internal.spring.work;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One turn for each scheduled task that is due soon, all begun after the round was. */
final class Round {
  private final Inventory inventory;
  private final Duration horizon;
  private final Instant firstTest;
  private final Map<Lane, Future<?>> marks = new HashMap<>();
  private List<Turns> tasks = List.of();
  private List<Timer.Watch> timers = List.of();
  private @Nullable Instant began;
  private @Nullable Chains chains;

  Round(Inventory inventory, Duration horizon, Instant firstTest) {
    this.inventory = inventory;
    this.horizon = horizon;
    this.firstTest = firstTest;
    inventory.lanes.forEach(lane -> marks.put(lane, lane.mark()));
  }

  /**
   * @param longestChain through how many tasks work must have had time to pass, since one may leave
   *     work for another in a database
   */
  List<String> unfinished(int longestChain) {
    marks.entrySet().removeIf(mark -> mark.getKey().hasPassed(mark.getValue()));
    if (!marks.isEmpty()) {
      return marks.keySet().stream().map(Lane::unfinished).toList();
    }
    if (began == null) {
      began = Instant.now();
      tasks = inventory.scheduled().map(task -> new Turns(task, horizon, firstTest)).toList();
      timers = inventory.timers.stream().map(timer -> timer.new Watch(horizon)).toList();
    }
    Instant start = began;
    List<Turns> owing = tasks.stream().filter(task -> task.owesOneAfter(start)).toList();
    if (owing.isEmpty() && longestChain > 1) {
      if (chains == null) {
        chains = new Chains(tasks, start);
      }
      owing = chains.owing(longestChain);
    }
    List<String> queued = new ArrayList<>();
    timers.forEach(timer -> timer.unfinished().ifPresent(queued::add));
    inventory.timerThreads.forEach(pool -> pool.unfinished().ifPresent(queued::add));
    return owing.isEmpty() ? queued : owing.stream().map(Turns::unfinished).toList();
  }
}
