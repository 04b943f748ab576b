/** Real Kafka in a pool of containers. */
@NullMarked
package dev.embeddedbroker.kit.internal.testcontainers;

import org.jspecify.annotations.NullMarked;
