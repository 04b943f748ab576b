/** Handlers of streams groups (KIP-1071). */
@NullMarked
package dev.embeddedbroker.internal.api.streams;

import org.jspecify.annotations.NullMarked;
