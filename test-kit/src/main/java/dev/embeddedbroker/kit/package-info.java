/** What the adapters of all test frameworks share. It needs none of them. */
@NullMarked
package dev.embeddedbroker.kit;

import org.jspecify.annotations.NullMarked;
