/** Groups in which the broker assigns the tasks of a topology (KIP-1071). */
@NullMarked
package dev.embeddedbroker.internal.group.streams;

import org.jspecify.annotations.NullMarked;
