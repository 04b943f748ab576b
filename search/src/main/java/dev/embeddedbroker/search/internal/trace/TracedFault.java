package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.search.internal.schedule.Strike;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A fault that struck.
 *
 * @param stepIndex the place in the trace of the step that it struck
 * @param healedAtMillis when it was over, and the application had been given time to recover
 * @param stacks where the instance stood, by thread name. Only a detailed run has them, and only
 *     for threads that were in the application's own code.
 */
public record TracedFault(
    Strike strike,
    int instance,
    int stepIndex,
    long atMillis,
    long healedAtMillis,
    Map<String, List<StackTraceElement>> stacks)
    implements Serializable {}
