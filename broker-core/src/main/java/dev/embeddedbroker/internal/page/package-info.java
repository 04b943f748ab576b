/** Draws the report as a page with a timeline. */
@NullMarked
package dev.embeddedbroker.internal.page;

import org.jspecify.annotations.NullMarked;
