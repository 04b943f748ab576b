/** Groups in which one member computes the assignment. */
@NullMarked
package dev.embeddedbroker.internal.group.classic;

import org.jspecify.annotations.NullMarked;
