/** Makes one run on a broker: it records the application's steps, and deals out the faults. */
@NullMarked
package dev.embeddedbroker.search.internal.executor;

import org.jspecify.annotations.NullMarked;
