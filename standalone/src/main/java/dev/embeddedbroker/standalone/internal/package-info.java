/** The commands of the stand-alone jar. */
@NullMarked
package dev.embeddedbroker.standalone.internal;

import org.jspecify.annotations.NullMarked;
