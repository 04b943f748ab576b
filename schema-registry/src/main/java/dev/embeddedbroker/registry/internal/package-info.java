/** The schema registry's server, its REST API and its store. */
@NullMarked
package dev.embeddedbroker.registry.internal;

import org.jspecify.annotations.NullMarked;
