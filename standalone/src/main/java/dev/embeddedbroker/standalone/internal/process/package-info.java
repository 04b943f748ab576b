/** The user's commands, as child processes. */
@NullMarked
package dev.embeddedbroker.standalone.internal.process;

import org.jspecify.annotations.NullMarked;
