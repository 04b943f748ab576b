/** Handlers by which clients find their way around the cluster. */
@NullMarked
package dev.embeddedbroker.internal.api.cluster;

import org.jspecify.annotations.NullMarked;
