/** The API table, and the way of a request from its frame to its handler. */
@NullMarked
package dev.embeddedbroker.internal.api;

import org.jspecify.annotations.NullMarked;
