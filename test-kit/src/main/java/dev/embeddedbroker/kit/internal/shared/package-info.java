/** A broker that an application keeps from test to test. */
@NullMarked
package dev.embeddedbroker.kit.internal.shared;

import org.jspecify.annotations.NullMarked;
