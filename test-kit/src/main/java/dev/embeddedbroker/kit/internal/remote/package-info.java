/** The public handles, on a real cluster. */
@NullMarked
package dev.embeddedbroker.kit.internal.remote;

import org.jspecify.annotations.NullMarked;
