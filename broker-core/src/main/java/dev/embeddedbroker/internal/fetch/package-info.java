/** Parked fetches, fetch sessions and size limits. */
@NullMarked
package dev.embeddedbroker.internal.fetch;

import org.jspecify.annotations.NullMarked;
