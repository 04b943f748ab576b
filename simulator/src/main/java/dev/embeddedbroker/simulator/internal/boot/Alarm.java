package dev.embeddedbroker.simulator.internal.boot;

/** A time at which the application has arranged to do something. */
public final class Alarm {
  /** The class and method that set it. Alarms from one place are turns of one timer. */
  public final String place;

  public final long due;
  public final long delay;
  public final boolean periodic;

  public Alarm(String place, long due, long delay, boolean periodic) {
    this.place = place;
    this.due = due;
    this.delay = delay;
    this.periodic = periodic;
  }
}
