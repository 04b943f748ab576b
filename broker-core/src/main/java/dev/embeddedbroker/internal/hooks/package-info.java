/** All that the fault search sees of a broker, and all that it can do to one. */
@NullMarked
package dev.embeddedbroker.internal.hooks;

import org.jspecify.annotations.NullMarked;
