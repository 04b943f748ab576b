/** What the handles of the embedded broker and of real targets have in common. */
@NullMarked
package dev.embeddedbroker.internal.shared.handle;

import org.jspecify.annotations.NullMarked;
