/** Instances of an application that can be stopped, and time that can be skipped. */
@NullMarked
package dev.embeddedbroker.simulator.internal;

import org.jspecify.annotations.NullMarked;
