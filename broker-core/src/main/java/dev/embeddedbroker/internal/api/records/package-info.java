/** Handlers that write, read and delete records. */
@NullMarked
package dev.embeddedbroker.internal.api.records;

import org.jspecify.annotations.NullMarked;
