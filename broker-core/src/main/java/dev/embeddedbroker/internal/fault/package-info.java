/** Rules that sit between a decoded request and its handler. */
@NullMarked
package dev.embeddedbroker.internal.fault;

import org.jspecify.annotations.NullMarked;
