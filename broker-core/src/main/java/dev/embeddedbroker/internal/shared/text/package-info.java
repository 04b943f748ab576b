/** Reads what users write, and writes what they read: words, JSON, addresses and HTML. */
@NullMarked
package dev.embeddedbroker.internal.shared.text;

import org.jspecify.annotations.NullMarked;
