/** The choice of a target. Nothing here or below is public API. */
@NullMarked
package dev.embeddedbroker.kit.internal;

import org.jspecify.annotations.NullMarked;
