/** Chooses the schedules to try. It is pure: a seed and the traces decide everything. */
@NullMarked
package dev.embeddedbroker.search.internal.strategy;

import org.jspecify.annotations.NullMarked;
