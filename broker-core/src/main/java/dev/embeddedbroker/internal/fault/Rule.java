package dev.embeddedbroker.internal.fault;

/** A fault that acts on requests. */
record Rule(Selector selector, Moment moment, Effect effect, ArmedFault fault) {}
