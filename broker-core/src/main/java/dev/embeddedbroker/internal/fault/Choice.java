package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.journal.RequestValue;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which of the requests that a rule selects it hits: those that pass a test, after some are
 * skipped, and of the rest each with a probability.
 */
public record Choice(
    @Nullable Predicate<? super RecordedRequest> test, int skipped, double probability) {
  public static final Choice ALL = new Choice(null, 0, 1);

  /** What decides for one rule, and counts as it goes. */
  Predicate<Call<?, ?>> start(BrokerTime time, long seed, ArmedFault fault) {
    SplittableRandom random = new SplittableRandom(seed);
    AtomicInteger seen = new AtomicInteger();
    return call ->
        passes(call, time, fault)
            && seen.incrementAndGet() > skipped
            && (probability >= 1 || random.nextDouble() < probability);
  }

  String describe(long seed) {
    return (test == null ? "" : " that passes a test")
        + (skipped == 0 ? "" : ", after " + skipped)
        + (probability >= 1 ? "" : ", with probability " + probability + " and the seed " + seed);
  }

  private boolean passes(Call<?, ?> call, BrokerTime time, ArmedFault fault) {
    try {
      return test == null
          || test.test(new RequestValue(call.arrival(time.now()), false, Set.of(), List.of()));
    } catch (RuntimeException | AssertionError usersMistake) {
      fault.broke(usersMistake);
      return false;
    }
  }
}
