package dev.embeddedbroker;

import dev.embeddedbroker.internal.value.Deadlines;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A handle on a topic, which need not exist yet. A wait lasts 10 seconds unless it is given a
 * time-out, and then throws an {@link AssertionError} that says what the broker saw instead.
 */
public interface Topic {
  /** Returns the topic's name. */
  String name();

  /** Returns whether the topic exists now. */
  boolean exists();

  /** Returns the number of partitions, or 0 if the topic does not exist. */
  int partitionCount();

  /** Returns, by partition number, the offset that the next record will get. */
  Map<Integer, Long> endOffsets();

  /**
   * Returns the records that a {@code read_committed} consumer can read now: none of an aborted
   * transaction, and in each partition none from the start of an open one. They are in order of
   * arrival; on real Kafka that order holds within a partition only.
   */
  List<StoredRecord> records();

  /** Waits until {@link #records()} has at least {@code count} records, and returns them all. */
  default List<StoredRecord> awaitRecords(int count) {
    return awaitRecords(count, Deadlines.DEFAULT);
  }

  /** As {@link #awaitRecords(int)}, with a time-out of your own. */
  List<StoredRecord> awaitRecords(int count, Duration timeout);

  /**
   * Adds {@code count} partitions to those that the topic has.
   *
   * @throws IllegalStateException if the topic does not exist
   */
  void addPartitions(int count);

  /**
   * Compacts every partition now, leaving the last record of each key. Records from the start of an
   * open transaction on, and those younger than {@code min.compaction.lag.ms}, are left alone. As
   * in Kafka, a tombstone survives the first compaction that meets it, and goes in one that comes
   * at least {@code delete.retention.ms} later. Embedded only.
   *
   * @throws IllegalStateException if the topic does not exist, or its {@code cleanup.policy} does
   *     not include {@code compact}
   */
  void compact();
}
