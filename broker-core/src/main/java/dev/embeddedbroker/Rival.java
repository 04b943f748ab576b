package dev.embeddedbroker;

/** A member that a test has added to a group. It holds its partitions until it leaves or dies. */
public interface Rival {
  /** Leaves the group, as a consumer that is closed does. Calling it again does nothing. */
  void leave();

  /**
   * Falls silent, as a consumer that crashes does. It keeps its partitions until its session of 45
   * s ends, which {@link BrokerClock#advance} can bring about at once.
   */
  void die();
}
