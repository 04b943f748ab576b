/** Groups in which the broker assigns partitions (KIP-848). */
@NullMarked
package dev.embeddedbroker.internal.group.consumer;

import org.jspecify.annotations.NullMarked;
