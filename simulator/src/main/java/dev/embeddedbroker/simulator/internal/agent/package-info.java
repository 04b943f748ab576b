/**
 * Loads the agent, and rewrites classes so that they call the hooks of the package {@code boot}.
 */
@NullMarked
package dev.embeddedbroker.simulator.internal.agent;

import org.jspecify.annotations.NullMarked;
