/** Lets a Spring test context own the broker. */
@NullMarked
package dev.embeddedbroker.junit.internal.spring;

import org.jspecify.annotations.NullMarked;
