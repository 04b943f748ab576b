/** Handlers of the operators' APIs. */
@NullMarked
package dev.embeddedbroker.internal.api.admin;

import org.jspecify.annotations.NullMarked;
