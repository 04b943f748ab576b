/** What groups of every protocol have in common, and their offsets. */
@NullMarked
package dev.embeddedbroker.internal.group;

import org.jspecify.annotations.NullMarked;
