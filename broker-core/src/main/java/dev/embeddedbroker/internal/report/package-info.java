/** Rebalance history, the failure report and its timeline. */
@NullMarked
package dev.embeddedbroker.internal.report;

import org.jspecify.annotations.NullMarked;
