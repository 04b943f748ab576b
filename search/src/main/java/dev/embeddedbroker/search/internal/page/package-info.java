/** The page of a search: a finding as a picture, or a grid of what was tried. */
@NullMarked
package dev.embeddedbroker.search.internal.page;

import org.jspecify.annotations.NullMarked;
