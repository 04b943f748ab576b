/** Gives a failed test the broker's report. */
@NullMarked
package dev.embeddedbroker.kit.internal.report;

import org.jspecify.annotations.NullMarked;
