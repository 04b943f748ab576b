/** The OAUTHBEARER mechanism and its JSON Web Tokens. */
@NullMarked
package dev.embeddedbroker.internal.security.oauth;

import org.jspecify.annotations.NullMarked;
