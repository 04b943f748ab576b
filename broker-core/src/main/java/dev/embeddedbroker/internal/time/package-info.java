/** The broker's clock and its keyed timers. */
@NullMarked
package dev.embeddedbroker.internal.time;

import org.jspecify.annotations.NullMarked;
