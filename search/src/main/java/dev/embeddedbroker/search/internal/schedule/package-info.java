/** Faults and the steps that they strike, in the words that users keep in their tests. */
@NullMarked
package dev.embeddedbroker.search.internal.schedule;

import org.jspecify.annotations.NullMarked;
