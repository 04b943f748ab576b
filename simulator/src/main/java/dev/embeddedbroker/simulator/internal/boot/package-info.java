/**
 * What rewritten classes call. The agent defines these classes in the boot loader, where the JDK
 * sees them too. They run inside the JDK's own locks and schedulers, so they use no lambda, no
 * logger and none of the locks that they watch.
 *
 * <p>A new class must be listed in {@code BootClasses}.
 */
@NullMarked
package dev.embeddedbroker.simulator.internal.boot;

import org.jspecify.annotations.NullMarked;
