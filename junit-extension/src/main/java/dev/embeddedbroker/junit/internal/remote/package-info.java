/** The public handles, on a real cluster. */
@NullMarked
package dev.embeddedbroker.junit.internal.remote;

import org.jspecify.annotations.NullMarked;
