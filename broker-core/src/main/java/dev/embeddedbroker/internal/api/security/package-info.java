/** Handlers of logins, credentials, ACLs and quotas. */
@NullMarked
package dev.embeddedbroker.internal.api.security;

import org.jspecify.annotations.NullMarked;
