/** What a test declares, and the places where it can run. */
@NullMarked
package dev.embeddedbroker.junit.internal.targets;

import org.jspecify.annotations.NullMarked;
