/** Nodes, topics and leaders. */
@NullMarked
package dev.embeddedbroker.internal.cluster;

import org.jspecify.annotations.NullMarked;
