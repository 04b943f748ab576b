/** What reaches the user's log, and what must not. */
@NullMarked
package dev.embeddedbroker.internal.logging;

import org.jspecify.annotations.NullMarked;
