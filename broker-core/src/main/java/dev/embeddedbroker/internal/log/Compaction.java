package dev.embeddedbroker.internal.log;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.Record;

/**
 * One pass over batches whose transactions have ended. The last record of each key stays. A
 * tombstone, or a marker with no records left, gets a delete horizon from the first pass that meets
 * it, and goes in the first pass after that time (KIP-534).
 */
final class Compaction {
  private final PartitionLog log;
  private final long now;
  private final long newHorizon;
  private final Map<ByteBuffer, Place> lastOfKey = new HashMap<>();
  private final Set<Long> transactionsWithRecords = new HashSet<>();
  private final MessageDigest digest = sha256();
  private long nextDeleteHorizon = Long.MAX_VALUE;

  Compaction(PartitionLog log, long now, long newHorizon) {
    this.log = log;
    this.now = now;
    this.newHorizon = newHorizon;
  }

  /** Returns what takes the place of the batches, which begin the log. */
  List<Batch> run(List<Batch> batches) {
    List<Survivors> all = batches.stream().map(Survivors::new).toList();
    for (Survivors each : all) {
      if (log.isCommittedData(each.batch)) {
        each.batch.forEachRecord(record -> weigh(record, each));
      }
    }
    List<Batch> result = new ArrayList<>();
    for (Survivors each : all) {
      Batch batch = each.batch;
      if (batch.isControl()) {
        weighMarker(each);
      } else if (each.kept.cardinality() < batch.recordCount()) {
        log.removing(List.of(batch));
      }
      // The last stays even if it is empty, or a consumer could never reach the offset after it.
      if (!each.kept.isEmpty()
          || each == all.get(all.size() - 1)
          || log.producers().isLastOfItsProducer(batch)) {
        result.add(rewrite(each));
        if (batch.isTransactional() && !batch.isControl()) {
          transactionsWithRecords.add(batch.producerId());
        }
      }
    }
    return result;
  }

  /** When another pass would first remove something that this one left. */
  long nextDeleteHorizon() {
    return nextDeleteHorizon;
  }

  private void weigh(Record record, Survivors owner) {
    int index = owner.seen++;
    if (!record.hasKey()) {
      return;
    }
    // Keys may be large, so the map holds their digests.
    digest.update(record.key());
    Place earlier = lastOfKey.put(ByteBuffer.wrap(digest.digest()), new Place(owner, index));
    if (earlier != null) {
      earlier.owner.kept.clear(earlier.index);
    }
    owner.kept.set(index, record.hasValue() || now < owner.batch.deleteHorizon());
    owner.expiring.set(index, !record.hasValue());
  }

  private void weighMarker(Survivors marker) {
    boolean needed = transactionsWithRecords.remove(marker.batch.producerId());
    if (marker.batch.recordCount() > 0 && (needed || now < marker.batch.deleteHorizon())) {
      marker.kept.set(0);
      marker.expiring.set(0, !needed);
    } else {
      // A consumer that is told of an abort, and never meets its marker, drops all that follows.
      log.transactions().forgetEndedAt(marker.batch.baseOffset());
    }
  }

  private Batch rewrite(Survivors survivors) {
    Batch batch = survivors.batch;
    boolean expires = survivors.kept.intersects(survivors.expiring);
    boolean needsHorizon = expires && !batch.hasDeleteHorizon();
    if (expires) {
      nextDeleteHorizon =
          Math.min(nextDeleteHorizon, needsHorizon ? newHorizon : batch.deleteHorizon());
    }
    if (survivors.kept.cardinality() == batch.recordCount() && !needsHorizon) {
      return batch;
    }
    BatchRewriter rewriter =
        new BatchRewriter(batch, Compression.of(batch.decoded().compressionType()).build());
    try (rewriter) {
      if (needsHorizon) {
        rewriter.setDeleteHorizon(newHorizon);
      }
      survivors.seen = 0;
      batch.forEachRecord(
          record -> {
            if (survivors.kept.get(survivors.seen++)) {
              rewriter.add((int) (record.offset() - batch.baseOffset()), record);
            }
          });
    }
    return rewriter.result();
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  private record Place(Survivors owner, int index) {}

  /** Which records of a batch stay, by their place in it. */
  private static final class Survivors {
    final Batch batch;
    final BitSet kept = new BitSet();
    final BitSet expiring = new BitSet();
    int seen;

    Survivors(Batch batch) {
      this.batch = batch;
    }
  }
}
