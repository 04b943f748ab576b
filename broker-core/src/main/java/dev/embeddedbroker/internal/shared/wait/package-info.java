/** The rules of waits and assertions, for the embedded broker and real targets alike. */
@NullMarked
package dev.embeddedbroker.internal.shared.wait;

import org.jspecify.annotations.NullMarked;
