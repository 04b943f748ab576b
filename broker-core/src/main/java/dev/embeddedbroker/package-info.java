/** A Kafka broker that runs inside a test's JVM. Start at {@link dev.embeddedbroker.Broker}. */
@NullMarked
package dev.embeddedbroker;

import org.jspecify.annotations.NullMarked;
