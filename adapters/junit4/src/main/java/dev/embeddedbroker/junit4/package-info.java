/** Embedded Broker for JUnit 4. */
@NullMarked
package dev.embeddedbroker.junit4;

import org.jspecify.annotations.NullMarked;
