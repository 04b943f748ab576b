/** What a test declares, and the places where it can run. */
@NullMarked
package dev.embeddedbroker.kit.internal.targets;

import org.jspecify.annotations.NullMarked;
