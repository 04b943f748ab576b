package dev.embeddedbroker.internal.txn;

/** Hands out producer ids, each once. */
public final class ProducerIds {
  private long next;

  public long next() {
    return next++;
  }
}
