package dev.embeddedbroker.search.internal.trace;

import java.io.Serializable;
import java.util.List;

/**
 * How long a run waits for an application that keeps a lease, or the time of its next try, outside
 * its JVM. No timer shows when such an application will go on. Time costs work even when it is
 * skipped, so a search waits only as long as it has seen to be needed.
 *
 * @param seconds how long the run goes on after each fault, before the test may look
 */
public record Patience(int seconds, Watch watch) implements Serializable {
  public static final Patience NONE = new Patience(0, Watch.NEVER);

  /** Work that comes later than this counts as lost. */
  public static final int MOST_SECONDS = 630;

  // Each is just past a common length of a lease.
  private static final List<Integer> STEPS = List.of(70, 370, MOST_SECONDS);

  /** When a run stays on after the test, to see whether work was only late. */
  public enum Watch {
    NEVER,
    IF_IT_FAILS,
    /** A test that closes its application does so before its failure is known. */
    BEFORE_A_CLOSE,
    AT_BOTH;

    public boolean ifItFails() {
      return this == IF_IT_FAILS || this == AT_BOTH;
    }

    public boolean beforeAClose() {
      return this == BEFORE_A_CLOSE || this == AT_BOTH;
    }
  }

  /** The next length that is worth a try. */
  public static int after(int seconds) {
    return STEPS.stream().filter(each -> each > seconds).findFirst().orElse(MOST_SECONDS);
  }
}
