/** Handlers that describe and alter configs. */
@NullMarked
package dev.embeddedbroker.internal.api.configs;

import org.jspecify.annotations.NullMarked;
