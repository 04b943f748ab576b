/** One fault search as its users see it: its settings, and the runs that it asks for. */
@NullMarked
package dev.embeddedbroker.search.internal;

import org.jspecify.annotations.NullMarked;
