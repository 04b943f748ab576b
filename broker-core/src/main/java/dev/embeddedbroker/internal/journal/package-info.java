/** The bounded record of requests. */
@NullMarked
package dev.embeddedbroker.internal.journal;

import org.jspecify.annotations.NullMarked;
