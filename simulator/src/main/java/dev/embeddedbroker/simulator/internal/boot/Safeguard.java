package dev.embeddedbroker.simulator.internal.boot;

/** The rules that keep a jump from being wrong. The stress test takes each out, to see it fail. */
public enum Safeguard {
  /** A waker marks its target as running. */
  HAND_OVER,
  /** A selector that has been woken is not idle. */
  WAKE_UPS,
  /**
   * A socket with something to read, or on its way, is not idle. The bytes that both ends have
   * moved are counted, because the system may hold a small write back.
   */
  SOCKETS,
  /** A thread that waits for a monitor is idle only if the owner is. */
  MONITORS;

  private static final String TAKEN_OUT =
      System.getProperty("embeddedbroker.internal.withoutSafeguard", "");

  boolean holds() {
    return TAKEN_OUT.isEmpty() || !name().equals(TAKEN_OUT);
  }

  static void handOver(Member member) {
    if (HAND_OVER.holds()) {
      Members.markRunning(member);
    }
  }

  static boolean missedHandOver(Member member) {
    return !HAND_OVER.holds() && member.state == Member.State.PARKED && member.permit;
  }
}
