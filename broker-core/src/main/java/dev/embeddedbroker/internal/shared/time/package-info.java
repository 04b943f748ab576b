/** How long a wait lasts, in real or in skipped time. */
@NullMarked
package dev.embeddedbroker.internal.shared.time;

import org.jspecify.annotations.NullMarked;
