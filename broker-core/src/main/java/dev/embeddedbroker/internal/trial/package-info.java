/** The broker's side of a fault search: instances, their steps, and the strikes. */
@NullMarked
package dev.embeddedbroker.internal.trial;

import org.jspecify.annotations.NullMarked;
