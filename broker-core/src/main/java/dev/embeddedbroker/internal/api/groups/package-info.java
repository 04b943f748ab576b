/** Handlers and rules for groups of any protocol. */
@NullMarked
package dev.embeddedbroker.internal.api.groups;

import org.jspecify.annotations.NullMarked;
