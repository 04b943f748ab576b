package dev.embeddedbroker.internal.txn;

/** One incarnation of a producer: its id, and the epoch that fences earlier ones. */
public record ProducerEpoch(long id, short epoch) {
  public static final ProducerEpoch NONE = new ProducerEpoch(-1, (short) -1);

  /** The highest epoch is kept for the marker that fences the one before it. */
  boolean isExhausted() {
    return epoch >= Short.MAX_VALUE - 1;
  }

  ProducerEpoch bumped() {
    return new ProducerEpoch(id, (short) Math.min(epoch + 1, Short.MAX_VALUE));
  }
}
