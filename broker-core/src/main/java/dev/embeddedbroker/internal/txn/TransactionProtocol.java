package dev.embeddedbroker.internal.txn;

/** The two transaction protocols, which clients of one cluster may mix (KIP-890). */
public enum TransactionProtocol {
  /** The client adds partitions itself, and keeps its epoch from one transaction to the next. */
  V1,
  /** A write adds its partition, and the end of each transaction bumps the epoch. */
  V2
}
