/** Embedded Broker for TestNG. */
@NullMarked
package dev.embeddedbroker.testng;

import org.jspecify.annotations.NullMarked;
