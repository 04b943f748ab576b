/** Embedded Broker for Spock. */
@NullMarked
package dev.embeddedbroker.spock;

import org.jspecify.annotations.NullMarked;
