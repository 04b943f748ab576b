package dev.embeddedbroker.internal.log;

/** How a transaction ends. */
public enum TransactionEnd {
  COMMIT,
  ABORT
}
