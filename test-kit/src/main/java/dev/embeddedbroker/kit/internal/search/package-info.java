/** The fault search: which runs to make, and what they show. */
@NullMarked
package dev.embeddedbroker.kit.internal.search;

import org.jspecify.annotations.NullMarked;
