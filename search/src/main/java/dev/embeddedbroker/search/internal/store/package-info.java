/** What one search leaves for the next. */
@NullMarked
package dev.embeddedbroker.search.internal.store;

import org.jspecify.annotations.NullMarked;
