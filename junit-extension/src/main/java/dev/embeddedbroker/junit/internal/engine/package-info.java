/** The JUnit engine that moves the tests which skip time into a worker, and reports on them. */
@NullMarked
package dev.embeddedbroker.junit.internal.engine;

import org.jspecify.annotations.NullMarked;
