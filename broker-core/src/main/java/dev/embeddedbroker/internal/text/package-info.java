/** Puts names, numbers and lists into words. */
@NullMarked
package dev.embeddedbroker.internal.text;

import org.jspecify.annotations.NullMarked;
