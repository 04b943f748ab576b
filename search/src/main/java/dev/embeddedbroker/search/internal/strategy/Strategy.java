package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.util.Optional;

/** Proposes schedules, and learns from what came of them. */
public interface Strategy {
  /** Nothing if it has no schedule left, which a further result may change. */
  Optional<Schedule> propose();

  void observe(RunResult result);
}
