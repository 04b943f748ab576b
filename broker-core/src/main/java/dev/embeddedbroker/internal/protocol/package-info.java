/** Encoding, callers and refusals. */
@NullMarked
package dev.embeddedbroker.internal.protocol;

import org.jspecify.annotations.NullMarked;
