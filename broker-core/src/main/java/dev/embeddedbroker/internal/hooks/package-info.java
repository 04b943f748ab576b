/**
 * All that other modules see of a broker, and all that they can do to one, beyond its public API.
 */
@NullMarked
package dev.embeddedbroker.internal.hooks;

import org.jspecify.annotations.NullMarked;
