/** Batches, producer state, retention and compaction. */
@NullMarked
package dev.embeddedbroker.internal.log;

import org.jspecify.annotations.NullMarked;
