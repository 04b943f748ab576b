package dev.embeddedbroker.internal.hooks;

import org.jspecify.annotations.Nullable;

/**
 * A step that does not arrive by the broker's socket.
 *
 * @param kind as a schedule words it: sql, http or step
 * @param instance that of the calling thread, if it has one
 */
public record OutsideStep(String kind, String name, boolean after, @Nullable Instance instance) {}
