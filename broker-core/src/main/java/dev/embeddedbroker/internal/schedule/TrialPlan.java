package dev.embeddedbroker.internal.schedule;

/**
 * How to run a test once for a fault search.
 *
 * @param instancesOnly whether the test starts its application with {@code application(...)}, so
 *     that all other clients are its own
 * @param silenceMillis for how long the application may do nothing after its faults before a wait
 *     gives up; 0 to leave waits their whole time, and to give the application long to settle
 */
public record TrialPlan(Schedule schedule, boolean instancesOnly, long silenceMillis) {
  public boolean isPatient() {
    return silenceMillis == 0 && !schedule.isClean();
  }
}
