package dev.embeddedbroker.internal.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The batches of one partition, in offset order. */
public final class PartitionLog {
  private final List<Batch> batches = new ArrayList<>();
  private final ProducerStates producers = new ProducerStates();
  private final TransactionIndex transactions = new TransactionIndex();
  private long startOffset;
  private long endOffset;
  private long sizeInBytes;

  public long startOffset() {
    return startOffset;
  }

  /** The offset of the next record. Replicas never lag, so it is the high watermark too. */
  public long endOffset() {
    return endOffset;
  }

  public long lastStableOffset() {
    return Math.max(startOffset, transactions.firstOpenOffset().orElse(endOffset));
  }

  public long sizeInBytes() {
    return sizeInBytes;
  }

  public ProducerStates producers() {
    return producers;
  }

  public TransactionIndex transactions() {
    return transactions;
  }

  public void append(Batch batch, int leaderEpoch) {
    batch.stamp(endOffset, leaderEpoch);
    batches.add(batch);
    endOffset = batch.lastOffset() + 1;
    sizeInBytes += batch.size();
    producers.appended(batch);
    transactions.appended(batch);
  }

  /** A view, good until the log next changes, from the batch that holds or follows the offset. */
  public List<Batch> batchesFrom(long offset) {
    int low = 0;
    int high = batches.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (batches.get(middle).lastOffset() < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return Collections.unmodifiableList(batches.subList(low, batches.size()));
  }

  /** Whether the batch holds a user's records that no open or aborted transaction hides. */
  public boolean isCommittedData(Batch batch) {
    return !batch.isControl() && !transactions.isOpen(batch) && !transactions.isAborted(batch);
  }

  /** Counts the records of {@link #isCommittedData} batches from the offset on. */
  public long countCommittedFrom(long offset) {
    long from = Math.max(offset, startOffset);
    long count = 0;
    for (Batch batch : batchesFrom(from)) {
      if (!isCommittedData(batch)) {
        continue;
      }
      if (batch.baseOffset() >= from) {
        count += batch.recordCount();
      } else {
        for (var record : batch.decoded()) {
          count += record.offset() >= from ? 1 : 0;
        }
      }
    }
    return count;
  }
}
