/** Embedded Broker for Quarkus. */
@NullMarked
package dev.embeddedbroker.quarkus;

import org.jspecify.annotations.NullMarked;
