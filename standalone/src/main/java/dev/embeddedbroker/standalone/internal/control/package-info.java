/** The control API: HTTP and JSON over the broker's public Java API. */
@NullMarked
package dev.embeddedbroker.standalone.internal.control;

import org.jspecify.annotations.NullMarked;
