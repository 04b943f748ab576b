/** Finds the record at fault in a failing run, and what became of it. */
@NullMarked
package dev.embeddedbroker.search.internal.story;

import org.jspecify.annotations.NullMarked;
