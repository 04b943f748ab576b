package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.internal.config.Settings;
import java.util.List;

/** Decides when, and how far, one log is compacted. */
public final class Compactor {
  // Kafka waits for a full segment, which is a gigabyte by default. That is too much for a heap.
  private static final long WORTH_COMPACTING_BYTES = 1 << 20;

  private final PartitionLog log;
  private long cleanUntil;
  private long nextDeleteHorizon = Long.MAX_VALUE;

  Compactor(PartitionLog log) {
    this.log = log;
  }

  /** Compacts all that no open transaction and no {@code min.compaction.lag.ms} holds back. */
  public void compact(Settings topic, long now) {
    compactFirst(cleanable(topic, now), topic, now);
  }

  /**
   * Compacts once Kafka would have closed a segment and found it dirty enough. Before that, it
   * saves memory by compacting what was stored by {@code storedBy}, if that is much.
   */
  public void compactIfDue(Settings topic, long now, long storedBy) {
    BatchIndex index = log.index();
    int firstDirty = index.indexOf(cleanUntil);
    long waited = firstDirty < index.count() ? now - index.get(firstDirty).storedAt() : -1;
    boolean overdue = waited >= topic.getLong("max.compaction.lag.ms");
    boolean rolled =
        waited >= topic.getLong("segment.ms")
            || index.bytesFrom(firstDirty)
                >= topic.getInt(
                    topic.find("internal.segment.bytes") == null
                        ? "segment.bytes"
                        : "internal.segment.bytes");
    int old = index.firstWhere(batch -> batch.storedAt() > storedBy);
    boolean large = index.bytesFrom(firstDirty) - index.bytesFrom(old) >= WORTH_COMPACTING_BYTES;
    int count = firstDirty;
    if (overdue || rolled || large) {
      int end = Math.min(cleanable(topic, now), overdue || rolled ? index.count() : old);
      double dirty = index.bytesFrom(firstDirty) - index.bytesFrom(end);
      double all = index.bytesFrom(0) - index.bytesFrom(end);
      if (dirty > 0 && (overdue || dirty / all > topic.getDouble("min.cleanable.dirty.ratio"))) {
        count = end;
      }
    }
    if (count > firstDirty || now >= nextDeleteHorizon) {
      compactFirst(count, topic, now);
    }
  }

  private int cleanable(Settings topic, long now) {
    BatchIndex index = log.index();
    int stable = index.indexOf(log.lastStableOffset());
    long minLag = topic.getLong("min.compaction.lag.ms");
    if (minLag == 0) {
      return stable;
    }
    int count = Math.min(stable, index.indexOf(cleanUntil));
    while (count < stable && now - index.get(count).bornAt() >= minLag) {
      count++;
    }
    return count;
  }

  private void compactFirst(int count, Settings topic, long now) {
    nextDeleteHorizon = Long.MAX_VALUE;
    if (count == 0) {
      return;
    }
    List<Batch> batches = log.index().from(0).subList(0, count);
    cleanUntil = batches.get(count - 1).lastOffset() + 1;
    long horizon = now + Math.min(topic.getLong("delete.retention.ms"), Long.MAX_VALUE - now);
    Compaction pass = new Compaction(log, now, horizon);
    log.index().replaceFirst(count, pass.run(batches));
    nextDeleteHorizon = pass.nextDeleteHorizon();
  }
}
