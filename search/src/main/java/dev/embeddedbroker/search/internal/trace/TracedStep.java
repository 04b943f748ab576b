package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * One request or outside call of the application.
 *
 * @param count how many records it covers; 1 for a step that has none
 * @param instance from 1; 0 for a client that was not started by {@code broker.application}
 * @param atMillis since the start of the run, on the run's clock
 * @param faultsBefore how many faults had struck when it began
 * @param outcome empty if it succeeded; else its errors, {@link #DROPPED} or {@link #NO_ANSWER}
 * @param records those that it read, wrote or committed. Only a detailed run lists them.
 */
public record TracedStep(
    StepKind kind,
    String name,
    int count,
    int instance,
    long atMillis,
    int faultsBefore,
    String outcome,
    Set<Trait> traits,
    List<RecordRef> records)
    implements Serializable {
  public static final String DROPPED = "connection dropped";
  public static final String NO_ANSWER = "no answer";
  public static final String FAILED = "failed";

  /** Whether it counts toward the step of the fault that follows that many. */
  public boolean comesAfter(int faults) {
    return faultsBefore == faults && !has(Trait.ZOMBIE) && !has(Trait.WARM_UP);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
