/** What a run is asked to do and what it did, as values that can pass between JVMs. */
@NullMarked
package dev.embeddedbroker.search.internal.trace;

import org.jspecify.annotations.NullMarked;
