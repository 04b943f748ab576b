/** The facts and hints of a report or a failed wait, in words. */
@NullMarked
package dev.embeddedbroker.internal.report;

import org.jspecify.annotations.NullMarked;
