/** Builds the parts, and implements the public API by posting to the broker's thread. */
@NullMarked
package dev.embeddedbroker.internal.runtime;

import org.jspecify.annotations.NullMarked;
