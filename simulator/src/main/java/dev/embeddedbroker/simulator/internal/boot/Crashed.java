package dev.embeddedbroker.simulator.internal.boot;

import java.io.PrintStream;

/** Carries a thread out of a crashed instance's code. No handler of that code gets to run. */
public final class Crashed extends Error {
  private static final long serialVersionUID = 1;

  Crashed() {
    super("The application has crashed", null, false, false);
  }

  // The JDK's handlers do run, and some of them print what they catch. A dead process says nothing.
  @Override
  public void printStackTrace(PrintStream out) {}
}
