/** The life of a broker: its declaration, its start, its resets and its close. */
@NullMarked
package dev.embeddedbroker.internal.runtime;

import org.jspecify.annotations.NullMarked;
