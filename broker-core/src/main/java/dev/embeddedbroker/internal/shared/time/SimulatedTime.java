package dev.embeddedbroker.internal.shared.time;

import dev.embeddedbroker.simulator.internal.Simulator;

/** Tells whether this JVM skips idle time, without loading the simulator. */
public final class SimulatedTime {
  // A constant, which the compiler copies here.
  public static final boolean IS_ON = Boolean.getBoolean(Simulator.SKIPS_TIME);

  private SimulatedTime() {}
}
