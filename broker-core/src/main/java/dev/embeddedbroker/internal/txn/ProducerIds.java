package dev.embeddedbroker.internal.txn;

/** Hands out producer ids, each once. */
final class ProducerIds {
  private long next;

  ProducerEpoch next() {
    return new ProducerEpoch(next++, (short) 0);
  }
}
