/** Parses, compares and decodes the three kinds of schema. */
@NullMarked
package dev.embeddedbroker.registry.internal.format;

import org.jspecify.annotations.NullMarked;
