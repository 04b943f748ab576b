/**
 * A Spring application under a fault search. The context that Spring caches for the test stands by
 * and is never struck. Each instance is a further context, made from the same configuration.
 */
@NullMarked
package dev.embeddedbroker.junit.internal.spring.search;

import org.jspecify.annotations.NullMarked;
