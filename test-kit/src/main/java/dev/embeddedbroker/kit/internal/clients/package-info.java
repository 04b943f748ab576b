/** Makes a test's clients with the user's own kafka-clients. */
@NullMarked
package dev.embeddedbroker.kit.internal.clients;

import org.jspecify.annotations.NullMarked;
