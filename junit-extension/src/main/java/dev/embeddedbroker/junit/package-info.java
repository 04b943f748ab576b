/** Runs JUnit Jupiter tests against an embedded Kafka broker, or against real Kafka. */
@NullMarked
package dev.embeddedbroker.junit;

import org.jspecify.annotations.NullMarked;
