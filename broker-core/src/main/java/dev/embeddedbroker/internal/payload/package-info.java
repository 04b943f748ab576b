/** Fixture files, and the way into the optional schema registry. */
@NullMarked
package dev.embeddedbroker.internal.payload;

import org.jspecify.annotations.NullMarked;
