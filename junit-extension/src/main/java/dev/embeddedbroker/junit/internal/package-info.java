/** The choice of a target. Nothing here or below is public API. */
@NullMarked
package dev.embeddedbroker.junit.internal;

import org.jspecify.annotations.NullMarked;
