/** Listeners, TLS, frames and the order of each connection's requests. */
@NullMarked
package dev.embeddedbroker.internal.net;

import org.jspecify.annotations.NullMarked;
