/** Builds the clients that tests ask for. */
@NullMarked
package dev.embeddedbroker.junit.internal.inject;

import org.jspecify.annotations.NullMarked;
