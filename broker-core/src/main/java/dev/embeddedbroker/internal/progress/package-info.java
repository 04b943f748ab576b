/** Follows what clients do, to tell when they have finished their work. */
@NullMarked
package dev.embeddedbroker.internal.progress;

import org.jspecify.annotations.NullMarked;
