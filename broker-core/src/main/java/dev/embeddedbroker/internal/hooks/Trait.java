package dev.embeddedbroker.internal.hooks;

/** A fact about a step that decides which faults could strike it. */
public enum Trait {
  /** Its instance is a member of a group that gives out partitions. */
  IN_A_GROUP,
  /** One of those groups has only plain consumers, so a rival can join it. */
  OPEN_TO_RIVALS,
  /** All of its instance's groups are such. */
  ONLY_PLAIN_GROUPS,
  /** Its instance is a member of a share group. */
  IN_A_SHARE_GROUP,
  /** The request is a share consumer's. */
  SHARED,
  /** What it writes to or reads from has a replica in sync on another node. */
  REPLICATED,
  TRANSACTIONAL,
  /** Its transaction keeps one epoch, so Kafka cannot tell a late request of it (KIP-890). */
  OLD_TRANSACTION_PROTOCOL,
  ACKS_ALL,
  /** The request tells the leader's epoch, so a broker can find it too old or too new. */
  LEADER_EPOCH,
  /** It asks for the offset at which a log ends. */
  END_OFFSET,
  /** It is a SyncGroup, with which a member of the classic protocol ends its join. */
  SYNC_GROUP,
  /** Its instance is being closed. */
  CLOSING,
  /** Its instance was frozen, and another has taken over. */
  ZOMBIE,
  /** It came while the application was warming up, so no fault could strike it. */
  WARM_UP
}
