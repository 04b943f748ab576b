/** Embedded Broker for Micronaut. */
@NullMarked
package dev.embeddedbroker.micronaut;

import org.jspecify.annotations.NullMarked;
