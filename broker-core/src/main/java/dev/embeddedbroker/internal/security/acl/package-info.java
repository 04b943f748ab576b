/** ACLs, and the decisions that follow from them. */
@NullMarked
package dev.embeddedbroker.internal.security.acl;

import org.jspecify.annotations.NullMarked;
