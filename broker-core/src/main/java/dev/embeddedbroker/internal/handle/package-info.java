/** Implements the public handles by posting to the broker's thread. */
@NullMarked
package dev.embeddedbroker.internal.handle;

import org.jspecify.annotations.NullMarked;
