/** Share sessions, and the fetches and acknowledgements in them. */
@NullMarked
package dev.embeddedbroker.internal.fetch.share;

import org.jspecify.annotations.NullMarked;
