/** The login of a connection, with the PLAIN and SCRAM mechanisms. */
@NullMarked
package dev.embeddedbroker.internal.security.sasl;

import org.jspecify.annotations.NullMarked;
