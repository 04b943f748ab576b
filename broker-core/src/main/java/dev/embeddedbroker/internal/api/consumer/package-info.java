/** Handlers of the consumer group protocol (KIP-848). */
@NullMarked
package dev.embeddedbroker.internal.api.consumer;

import org.jspecify.annotations.NullMarked;
