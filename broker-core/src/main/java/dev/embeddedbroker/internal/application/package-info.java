/** Starts and stops the instances of applications, and lets a fault search reach them. */
@NullMarked
package dev.embeddedbroker.internal.application;

import org.jspecify.annotations.NullMarked;
