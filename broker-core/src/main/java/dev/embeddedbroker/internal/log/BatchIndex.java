package dev.embeddedbroker.internal.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Batches in offset order, with running totals that answer each question by binary search. */
final class BatchIndex {
  private final ArrayList<Batch> batches = new ArrayList<>();
  private long endPosition;
  private int lastFound;
  // The first batches, whose transactions have all ended, know how many committed records precede.
  private int settled;
  private long settledRecords;

  int count() {
    return batches.size();
  }

  Batch get(int index) {
    return batches.get(index);
  }

  List<Batch> from(int index) {
    return Collections.unmodifiableList(batches.subList(index, batches.size()));
  }

  void add(Batch batch) {
    batch.position = endPosition;
    batch.maxTimestampSoFar = maxTimestampThrough(batches.size() - 1, batch);
    batches.add(batch);
    endPosition += batch.size();
  }

  /** The index of the batch that holds or follows the offset. */
  int indexOf(long offset) {
    if (!reaches(batches.size() - 1, offset)) {
      return batches.size();
    }
    // Readers move on in order, and each step of a search in a long log misses the CPU's cache.
    for (int guess = lastFound; guess <= lastFound + 1 && guess < batches.size(); guess++) {
      if (reaches(guess, offset) && !reaches(guess - 1, offset)) {
        lastFound = guess;
        return guess;
      }
    }
    lastFound = firstWhere(batch -> batch.lastOffset() >= offset);
    return lastFound;
  }

  /**
   * The index of the first batch that passes a test which all after it pass too; else the count.
   */
  int firstWhere(Predicate<Batch> test) {
    int low = 0;
    int high = batches.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(batches.get(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  long bytesFrom(int index) {
    return index < batches.size() ? endPosition - batches.get(index).position : 0;
  }

  /** Counts the records of committed batches below the stable offset, where none can change. */
  long committedFrom(int index, long stableOffset, Predicate<Batch> isCommitted) {
    while (settled < batches.size() && batches.get(settled).lastOffset() < stableOffset) {
      Batch batch = batches.get(settled++);
      batch.committedBefore = settledRecords;
      settledRecords += isCommitted.test(batch) ? batch.recordCount() : 0;
    }
    return index < settled ? settledRecords - batches.get(index).committedBefore : 0;
  }

  void removeFirst(int count) {
    batches.subList(0, count).clear();
    if (count > batches.size()) {
      batches.trimToSize();
    }
    settled = Math.max(0, settled - count);
    for (int index = 0; index < batches.size(); index++) {
      Batch batch = batches.get(index);
      long soFar = maxTimestampThrough(index - 1, batch);
      if (soFar == batch.maxTimestampSoFar) {
        break;
      }
      batch.maxTimestampSoFar = soFar;
    }
  }

  void replaceFirst(int count, List<Batch> replacements) {
    List<Batch> rest = List.copyOf(from(count));
    removeFirst(batches.size());
    replacements.forEach(this::add);
    rest.forEach(this::add);
  }

  private boolean reaches(int index, long offset) {
    return index >= 0 && batches.get(index).lastOffset() >= offset;
  }

  private long maxTimestampThrough(int previous, Batch batch) {
    return previous < 0
        ? batch.maxTimestamp()
        : Math.max(batches.get(previous).maxTimestampSoFar, batch.maxTimestamp());
  }
}
