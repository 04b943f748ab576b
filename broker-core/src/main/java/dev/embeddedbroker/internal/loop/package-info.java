/** Builds a broker's parts, and runs them on its thread. */
@NullMarked
package dev.embeddedbroker.internal.loop;

import org.jspecify.annotations.NullMarked;
