/** Gives a fault search its place in a build, for any test framework. */
@NullMarked
package dev.embeddedbroker.kit.internal.search;

import org.jspecify.annotations.NullMarked;
