package dev.embeddedbroker.simulator.internal.boot;

import java.io.PrintStream;

/**
 * Carries a thread out of a crashed instance's code. No handler of that code gets to run.
 *
 * <p>A thread that parked for ever would keep its locks, which the test or the next instance may
 * need. It would also take a worker from a shared pool, and its stack would keep the whole instance
 * in memory. A plain {@code Error} is wrong too, because {@code catch} and {@code finally} blocks
 * would commit, flush and close as no killed process does.
 */
public final class Crashed extends Error {
  private static final long serialVersionUID = 1;

  Crashed() {
    super("The application has crashed", null, false, false);
  }

  // The JDK's handlers do run, and some of them print what they catch. A dead process says nothing.
  @Override
  public void printStackTrace(PrintStream out) {}
}
