/** Handlers that create, describe and delete topics. */
@NullMarked
package dev.embeddedbroker.internal.api.topics;

import org.jspecify.annotations.NullMarked;
