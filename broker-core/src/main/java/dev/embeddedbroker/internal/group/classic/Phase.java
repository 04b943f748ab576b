package dev.embeddedbroker.internal.group.classic;

/** The states of a classic group, and its legal moves. */
enum Phase {
  EMPTY("Empty"),
  PREPARING_REBALANCE("PreparingRebalance"),
  COMPLETING_REBALANCE("CompletingRebalance"),
  STABLE("Stable");

  final String wireName;

  Phase(String wireName) {
    this.wireName = wireName;
  }

  boolean mayFollow(Phase previous) {
    return switch (this) {
      case PREPARING_REBALANCE -> previous != PREPARING_REBALANCE;
      case COMPLETING_REBALANCE, EMPTY -> previous == PREPARING_REBALANCE;
      case STABLE -> previous == COMPLETING_REBALANCE;
    };
  }
}
