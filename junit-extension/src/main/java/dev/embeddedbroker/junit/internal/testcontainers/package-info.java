/** Real Kafka in a pool of containers. */
@NullMarked
package dev.embeddedbroker.junit.internal.testcontainers;

import org.jspecify.annotations.NullMarked;
