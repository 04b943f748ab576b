package dev.embeddedbroker.simulator.internal.boot;

/** Carries a thread out of a crashed instance's code. No handler of that code gets to run. */
public final class Crashed extends Error {
  private static final long serialVersionUID = 1;

  Crashed() {
    super("The application has crashed", null, false, false);
  }
}
