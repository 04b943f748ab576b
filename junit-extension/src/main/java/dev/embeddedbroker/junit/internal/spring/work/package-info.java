/** The work of an application context that no broker can see: its executors and its timers. */
@NullMarked
package dev.embeddedbroker.junit.internal.spring.work;

import org.jspecify.annotations.NullMarked;
