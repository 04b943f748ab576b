/** The broker's side of the hooks: it tells instances apart, and holds their requests. */
@NullMarked
package dev.embeddedbroker.internal.intercept;

import org.jspecify.annotations.NullMarked;
