/** Handlers of share groups (KIP-932). */
@NullMarked
package dev.embeddedbroker.internal.api.share;

import org.jspecify.annotations.NullMarked;
