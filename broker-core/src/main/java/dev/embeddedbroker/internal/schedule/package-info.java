/** What a fault search and a broker tell each other, as values. */
@NullMarked
package dev.embeddedbroker.internal.schedule;

import org.jspecify.annotations.NullMarked;
