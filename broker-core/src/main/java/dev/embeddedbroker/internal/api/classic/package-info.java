/** Handlers of the classic group protocol. */
@NullMarked
package dev.embeddedbroker.internal.api.classic;

import org.jspecify.annotations.NullMarked;
