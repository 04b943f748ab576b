/** Keeps what reports need of the past: rebalances, owners and deliveries. */
@NullMarked
package dev.embeddedbroker.internal.history;

import org.jspecify.annotations.NullMarked;
