/** Handlers that commit, fetch and delete offsets. */
@NullMarked
package dev.embeddedbroker.internal.api.offsets;

import org.jspecify.annotations.NullMarked;
