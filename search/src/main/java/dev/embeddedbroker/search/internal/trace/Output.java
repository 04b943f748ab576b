package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.internal.hooks.RecordRef;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A committed record that a topic held at the end of a run. Its value is text, cut short. */
public record Output(RecordRef record, @Nullable String value) implements Serializable {}
