/** Client quotas and the rates that they measure. */
@NullMarked
package dev.embeddedbroker.internal.security.quota;

import org.jspecify.annotations.NullMarked;
