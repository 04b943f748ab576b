/** Names, types, defaults and sources of configs. */
@NullMarked
package dev.embeddedbroker.internal.config;

import org.jspecify.annotations.NullMarked;
