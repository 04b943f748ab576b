/** The stand-alone broker. Its flags are public; its classes are not. */
@NullMarked
package dev.embeddedbroker.cli;

import org.jspecify.annotations.NullMarked;
