package dev.embeddedbroker;

/** Why a group rebalanced. Later releases may add causes. */
public enum RebalanceCause {
  /** A new member joined. */
  MEMBER_JOINED,
  /** A member left, or an admin client removed it. */
  MEMBER_LEFT,
  /** A member sent no heartbeat for its session time-out. */
  SESSION_TIMED_OUT,
  /** A member did not poll within {@code max.poll.interval.ms}. */
  POLL_INTERVAL_EXCEEDED,
  /** A member changed its subscription, or other topics came to match it. */
  SUBSCRIPTION_CHANGED,
  /** A subscribed topic gained partitions. */
  PARTITIONS_ADDED,
  /** Cooperative members gave up partitions, which a second round hands to their new owners. */
  PARTITIONS_REVOKED,
  /** A group config that shapes the assignment changed, such as the number of standby tasks. */
  CONFIG_CHANGED,
  /** The test asked for the rebalance. */
  FORCED,
  /** The test evicted a member. */
  MEMBER_EVICTED,
  /** A member asked for the rebalance, and nothing that it sent says why. */
  UNKNOWN
}
