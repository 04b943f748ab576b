/** Connects the runs of a {@code @FaultTest} to its search, which may be in another JVM. */
@NullMarked
package dev.embeddedbroker.junit.internal.search;

import org.jspecify.annotations.NullMarked;
