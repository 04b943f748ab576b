/** Certificates, key stores and TLS engines. */
@NullMarked
package dev.embeddedbroker.internal.security.tls;

import org.jspecify.annotations.NullMarked;
