/** Producer ids and the transaction coordinator. */
@NullMarked
package dev.embeddedbroker.internal.txn;

import org.jspecify.annotations.NullMarked;
