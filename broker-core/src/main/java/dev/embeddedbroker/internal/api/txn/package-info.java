/** Handlers of producer ids and transactions. */
@NullMarked
package dev.embeddedbroker.internal.api.txn;

import org.jspecify.annotations.NullMarked;
