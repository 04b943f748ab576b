package dev.embeddedbroker.simulator.internal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Tells one wait whether the application has done something new. A step that never stops coming,
 * such as the renewal of a lease, is a heartbeat. It takes a long wait to learn that, so the JVM
 * remembers it.
 */
final class Effects {
  /** Past this many looks that saw an effect, the wait takes all further ones for heartbeats. */
  private static final int MOST_LOOKS = 500;

  private static final int LEAST_LOOKS_TO_LEARN = 50;
  private static final int MOST_BEATS_IN_A_ROW = 1;

  private static final Map<OutsideStep, Long> COUNTS = new ConcurrentHashMap<>();
  private static final Set<OutsideStep> HEARTBEATS = ConcurrentHashMap.newKeySet();

  private final LongSupplier inKafka;
  private final Map<OutsideStep, Integer> looksWith = new HashMap<>();
  private Map<OutsideStep, Long> seen = Map.copyOf(COUNTS);
  private long seenInKafka = -1;
  private int looks;
  private int beatsInARow;

  /** Takes a count that grows with whatever the application changes in Kafka. */
  Effects(LongSupplier inKafka) {
    this.inKafka = inKafka;
  }

  /** A step has changed something outside Kafka. */
  static void note(OutsideStep step) {
    COUNTS.merge(step, 1L, Long::sum);
  }

  /** Since the last look. */
  boolean areNew() {
    Map<OutsideStep, Long> now = Map.copyOf(COUNTS);
    Set<OutsideStep> steps = new HashSet<>(now.keySet());
    steps.removeIf(step -> now.getOrDefault(step, 0L).equals(seen.get(step)));
    long nowInKafka = inKafka.getAsLong();
    boolean changedKafka = nowInKafka != seenInKafka;
    seen = now;
    seenInKafka = nowInKafka;
    if (!changedKafka && steps.isEmpty()) {
      return false;
    }
    steps.forEach(step -> looksWith.merge(step, 1, Integer::sum));
    beatsInARow = !changedKafka && HEARTBEATS.containsAll(steps) ? beatsInARow + 1 : 0;
    if (++looks == MOST_LOOKS) {
      haveNoEnd();
    }
    return looks <= MOST_LOOKS && beatsInARow <= MOST_BEATS_IN_A_ROW;
  }

  /** The wait gives up on them. */
  void haveNoEnd() {
    looksWith.forEach(
        (step, count) -> {
          if (count >= LEAST_LOOKS_TO_LEARN) {
            HEARTBEATS.add(step);
          }
        });
  }
}
