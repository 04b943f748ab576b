/** Groups whose members share partitions and acknowledge each record (KIP-932). */
@NullMarked
package dev.embeddedbroker.internal.group.share;

import org.jspecify.annotations.NullMarked;
