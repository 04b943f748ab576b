/** What the protocols with member epochs share. */
@NullMarked
package dev.embeddedbroker.internal.group.epoch;

import org.jspecify.annotations.NullMarked;
