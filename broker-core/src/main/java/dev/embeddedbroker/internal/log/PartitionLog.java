package dev.embeddedbroker.internal.log;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The batches of one partition, in offset order. */
public final class PartitionLog {
  private static final long NOT_HELD = Long.MAX_VALUE;

  private final BatchIndex batches = new BatchIndex();
  private ProducerStates producers = new ProducerStates();
  private TransactionIndex transactions = new TransactionIndex();
  private LeaderEpochs epochs = new LeaderEpochs();
  private final Consumer<List<Batch>> beforeRemoval;
  private long startOffset;
  private long endOffset;
  private long heldWatermark = NOT_HELD;
  private @Nullable Hidden hidden;
  private @Nullable Compactor compactor;

  public PartitionLog(Consumer<List<Batch>> beforeRemoval) {
    this.beforeRemoval = beforeRemoval;
  }

  /** The first offset that can be read. It may lie inside the first batch. */
  public long startOffset() {
    return startOffset;
  }

  /** The offset of the next record. */
  public long endOffset() {
    return endOffset;
  }

  /** How far consumers may read. It is the end, unless it is held for replicas that lag. */
  public long highWatermark() {
    return Math.max(startOffset, Math.min(heldWatermark, endOffset));
  }

  public long lastStableOffset() {
    return Math.max(startOffset, undecidedFrom());
  }

  /** Keeps what is appended from now on from consumers, as too few replicas have it (KIP-966). */
  public void holdWatermark() {
    heldWatermark = highWatermark();
  }

  public boolean isWatermarkHeld() {
    return heldWatermark != NOT_HELD;
  }

  public void releaseWatermark() {
    heldWatermark = NOT_HELD;
  }

  /**
   * Lets the watermark go as far as the offset, which every replica in sync has. It never goes
   * back.
   */
  public void holdWatermarkAt(long offset) {
    heldWatermark = Math.max(offset, highWatermark());
  }

  /**
   * Becomes the log of another replica, which shares it up to an offset and then has batches of its
   * own. As in Kafka, all that is derived from the batches is rebuilt from them.
   */
  public void replaceFrom(long offset, List<Batch> tail) {
    long watermark = highWatermark();
    List<Batch> kept = new ArrayList<>(batches.from(0).subList(0, batches.indexOf(offset)));
    removing(batchesFrom(offset));
    kept.addAll(tail);
    batches.replaceFirst(batches.count(), kept);
    endOffset = tail.isEmpty() ? offset : tail.get(tail.size() - 1).lastOffset() + 1;
    startOffset = Math.min(startOffset, offset);
    heldWatermark = Math.min(watermark, offset);
    hidden = hidden != null && hidden.until <= offset ? hidden : null;
    compactor = null;
    producers = new ProducerStates();
    transactions = new TransactionIndex();
    epochs = new LeaderEpochs();
    for (Batch batch : kept) {
      epochs.begin(batch.leaderEpoch(), batch.baseOffset());
      producers.appended(batch);
      transactions.appended(batch);
    }
  }

  public long sizeInBytes() {
    return batches.bytesFrom(0);
  }

  /**
   * The size of the batches from the one that holds {@code from} to the last before {@code until}.
   */
  public long bytesBetween(long from, long until) {
    return from >= until
        ? 0
        : batches.bytesFrom(batches.indexOf(from)) - batches.bytesFrom(batches.indexOf(until));
  }

  public ProducerStates producers() {
    return producers;
  }

  public TransactionIndex transactions() {
    return transactions;
  }

  public Compactor compactor() {
    if (compactor == null) {
      compactor = new Compactor(this);
    }
    return compactor;
  }

  /** The history of epochs, up to the partition's present one, which may have no record yet. */
  public LeaderEpochs epochs(int leaderEpoch) {
    epochs.begin(leaderEpoch, endOffset);
    return epochs;
  }

  public void append(Batch batch, int leaderEpoch, long now) {
    epochs.begin(leaderEpoch, endOffset);
    batch.stamp(endOffset, leaderEpoch, now);
    batches.add(batch);
    endOffset = batch.lastOffset() + 1;
    producers.appended(batch);
    transactions.appended(batch);
  }

  /** A view, good until the log next changes, from the batch that holds or follows the offset. */
  public List<Batch> batchesFrom(long offset) {
    return batches.from(batches.indexOf(offset));
  }

  /** Whether the batch holds records that a {@code read_committed} consumer would be given now. */
  public boolean isCommittedData(Batch batch) {
    return !batch.isControl()
        && batch.baseOffset() < undecidedFrom()
        && !transactions.isAborted(batch);
  }

  /** Counts the records of {@link #isCommittedData} batches from the offset on. */
  public long countCommittedFrom(long offset) {
    long from = Math.max(offset, startOffset);
    int index = batches.indexOf(from);
    long count = batches.committedFrom(index, undecidedFrom(), this::isCommittedData);
    return index < batches.count() && isCommittedData(batches.get(index))
        ? count - batches.get(index).countBefore(from)
        : count;
  }

  /** Moves the start of the log up to the offset, which is at most its end. */
  public void deleteBefore(long offset) {
    if (offset > startOffset) {
      removing(batches.from(0).subList(0, batches.indexOf(offset)));
      startOffset = offset;
      batches.removeFirst(batches.indexOf(offset));
      epochs.forgetBefore(offset);
      transactions.forgetBefore(offset);
    }
  }

  /**
   * Frees every record, and starts the log at its end. Unlike after {@link #deleteBefore}, a reader
   * that is behind is not out of range: {@link #bridgeFrom} carries it forward.
   */
  public void hideRecords() {
    if (startOffset < endOffset) {
      long from = hidden != null && hidden.until == startOffset ? hidden.from : startOffset;
      hidden = new Hidden(from, endOffset, epochs.at(endOffset - 1));
      deleteBefore(endOffset);
    }
  }

  /** An empty batch that leads from a hidden offset past the hidden ones; null for any other. */
  public @Nullable Batch bridgeFrom(long offset) {
    return hidden == null || offset < hidden.from || offset >= hidden.until
        ? null
        : new Batch(Batches.empty(offset, hidden.until, hidden.lastEpoch), -1, 0);
  }

  void removing(List<Batch> going) {
    beforeRemoval.accept(going);
  }

  BatchIndex index() {
    return batches;
  }

  private long undecidedFrom() {
    return Math.min(highWatermark(), transactions.firstOpenOffset().orElse(endOffset));
  }

  private record Hidden(long from, long until, int lastEpoch) {}
}
