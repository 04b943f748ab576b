package dev.embeddedbroker.internal.hooks;

/**
 * The later half of what the test has sent, which the application's fetches do not get. Use it only
 * on the broker's thread.
 */
public interface HeldInput {
  /** Lets only the first third through, until {@link #halveTheRest}. */
  void limitToAThird();

  /** From now on, what is held is the later half of what had not been let through. */
  void halveTheRest();

  /** Lets the next batch through, unless half of them have been let through already. */
  void releaseOne();

  void releaseHalf();

  void releaseAll();
}
