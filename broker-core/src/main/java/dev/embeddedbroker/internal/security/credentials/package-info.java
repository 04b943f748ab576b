/** SCRAM credentials and delegation tokens. */
@NullMarked
package dev.embeddedbroker.internal.security.credentials;

import org.jspecify.annotations.NullMarked;
