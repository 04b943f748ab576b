/** A broker's security as a whole. Each package below has one part of it. */
@NullMarked
package dev.embeddedbroker.internal.security;

import org.jspecify.annotations.NullMarked;
