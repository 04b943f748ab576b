/** Implementations of the public value types, for the embedded broker and real targets alike. */
@NullMarked
package dev.embeddedbroker.internal.value;

import org.jspecify.annotations.NullMarked;
