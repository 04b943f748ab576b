package dev.embeddedbroker.search.internal.verdict;

/** How often a failure came with its schedule, and how often with no fault. */
public record Rates(int failedReplays, int replays, int failedControls, int controls) {
  /** How many runs a replay makes unless it is told otherwise. */
  public static final int USUAL_REPLAYS = 30;

  private static final double MOST_CHANCE = 0.005;
  // The rates are then looked at again after each of many runs, and each look can err.
  private static final double MOST_CHANCE_IF_SOME_PASS = 0.001;
  private static final double MISSED_BY_A_REPLAY = 0.01;

  /** Whether chance is too poor an explanation of the difference, by Fisher's exact test. */
  boolean blameTheFault() {
    int failures = failedReplays + failedControls;
    double chance = 0;
    for (int withFault = failedReplays; withFault <= Math.min(failures, replays); withFault++) {
      chance +=
          ways(replays, withFault)
              * ways(controls, failures - withFault)
              / ways(replays + controls, failures);
    }
    return chance <= (failedReplays == replays ? MOST_CHANCE : MOST_CHANCE_IF_SOME_PASS);
  }

  /** How many runs would hardly all pass while the bug is there. */
  int runsToCatchIt() {
    // A rate from few runs may be too high, so one failure is taken off.
    double rate = Math.max(0.5, failedReplays - 1) / Math.max(1, replays);
    return (int) Math.ceil(Math.log(MISSED_BY_A_REPLAY) / Math.log1p(-rate));
  }

  private static double ways(int of, int chosen) {
    double ways = 1;
    for (int each = 1; each <= chosen; each++) {
      ways = ways * (of - chosen + each) / each;
    }
    return ways;
  }
}
