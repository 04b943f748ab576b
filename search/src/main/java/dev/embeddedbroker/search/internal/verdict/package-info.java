/** Decides what the runs show, and puts it in words. It is pure, and is told the time. */
@NullMarked
package dev.embeddedbroker.search.internal.verdict;

import org.jspecify.annotations.NullMarked;
