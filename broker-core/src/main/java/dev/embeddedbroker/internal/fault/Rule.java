package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.internal.api.Call;
import java.util.function.Predicate;

/** A fault that acts on requests. */
record Rule(
    Selector selector,
    Moment moment,
    Predicate<Call<?, ?>> choice,
    Effect effect,
    ArmedFault fault) {}
