/** A JVM of our own, whose time is simulated, and the connection to it. */
@NullMarked
package dev.embeddedbroker.junit.internal.worker;

import org.jspecify.annotations.NullMarked;
