/** Certificates, SASL, ACLs and quotas. */
@NullMarked
package dev.embeddedbroker.internal.security;

import org.jspecify.annotations.NullMarked;
