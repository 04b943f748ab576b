package dev.embeddedbroker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a topic, which need not exist yet. A wait that is given no time-out lasts 20 seconds,
 * or what {@code embeddedbroker.timeout} says, and then throws an {@link AssertionError} that says
 * what the broker saw instead.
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
   *
   * <p>Like a consumer, this does not see records that too few replicas have.
   *
   * <p>On real Kafka the partitions are merged by timestamp. Kafka writes a transaction's markers a
   * moment after the commit, so use {@link #awaitRecords(int)} then. Each call there reads the
   * whole topic, which is slow if it is large.
   */
  List<StoredRecord> records();

  /**
   * Stores a record of text, with no producer to set up, and returns it. A key goes to the
   * partition that Kafka's Java producer would choose, and a record with no key to partition 0. A
   * null value is a tombstone. A missing topic is created, unless {@code auto.create.topics.enable}
   * is off. No fault hits it.
   *
   * @throws IllegalArgumentException if the topic does not take the record
   */
  default StoredRecord send(@Nullable String key, @Nullable String value) {
    return send(NewRecord.of(key, value));
  }

  /**
   * As {@link #send(String, String)}, for a record with bytes, headers, a partition or a timestamp.
   */
  StoredRecord send(NewRecord record);

  /**
   * Sends the records of a JSON Lines file, such as {@link #save} or {@code kcat -J} writes. They
   * keep their timestamps, but the embedded broker counts their age from now.
   *
   * <p>The file may have 100 MB. Its records are held in memory until they are stored, and may take
   * a third of the heap, counting 128 bytes more for each record and header. One record may take
   * 1/24 of the heap.
   *
   * <p>Real Kafka goes by the timestamps, so give the topic {@code retention.ms=-1} there if the
   * records are over a week old.
   *
   * @throws IllegalArgumentException if a line is bad, which it names; nothing is then stored
   */
  void load(Path file);

  /**
   * Writes {@link #records()} to a JSON Lines file, in place of any that is there.
   *
   * @throws IllegalStateException if the topic does not exist
   */
  void save(Path file);

  /** Waits until {@link #records()} has at least {@code count} records, and returns them all. */
  List<StoredRecord> awaitRecords(int count);

  /** As {@link #awaitRecords(int)}, with a time-out of your own. */
  List<StoredRecord> awaitRecords(int count, Duration timeout);

  /**
   * Waits until at least {@code count} records match, and returns all that do. The predicate runs
   * on the calling thread, once for each record, and what it throws ends the wait.
   */
  List<StoredRecord> awaitRecords(int count, Predicate<? super StoredRecord> matching);

  /** As {@link #awaitRecords(int, Predicate)}, with a time-out of your own. */
  List<StoredRecord> awaitRecords(
      int count, Predicate<? super StoredRecord> matching, Duration timeout);

  /** Waits for a record that matches, and returns the first. */
  StoredRecord awaitRecord(Predicate<? super StoredRecord> matching);

  /** As {@link #awaitRecord(Predicate)}, with a time-out of your own. */
  StoredRecord awaitRecord(Predicate<? super StoredRecord> matching, Duration timeout);

  /**
   * Waits for a record whose decoded value matches, and returns the first such value. A Kafka
   * deserializer fits as {@code deserializer::deserialize}. It runs on the calling thread, once for
   * each record; tombstones are passed over.
   */
  <T> T awaitValue(BiFunction<String, byte[], T> decoder, Predicate<? super T> matching);

  /** As {@link #awaitValue(BiFunction, Predicate)}, with a time-out of your own. */
  default <T> T awaitValue(
      BiFunction<String, byte[], T> decoder, Predicate<? super T> matching, Duration timeout) {
    List<T> found = new ArrayList<>();
    awaitRecord(
        record -> {
          byte[] bytes = record.value();
          if (bytes == null) {
            return false;
          }
          T value = decoder.apply(name(), bytes);
          return matching.test(value) && found.add(value);
        },
        timeout);
    return found.get(0);
  }

  /**
   * Asserts that the topic gets no record. It lets running groups finish their work, checks, and
   * does both again when the test ends. A record counts even if it has since expired or been
   * deleted, but not if its transaction was aborted. A topic that does not exist has none. It also
   * fails if the application does not finish, or if what the test sent has had no reader.
   *
   * <p>A record behind an open transaction counts. One of a transaction that is still open counts
   * when the test ends. To judge records that have expired or been deleted, the broker keeps up to
   * 16 MB of them until the test ends, or 1/64 of the heap if that is less.
   *
   * <p>The application has not finished if it has work and makes no progress for a whole time-out.
   * A group counts as finished if it has read everything and polls for 6 s without a commit. A
   * group also counts as finished while the test blocks it with a fault or a stopped node.
   *
   * <p>On real Kafka this fails if records were deleted from the topic. It cannot see what
   * compaction or the deletion of a whole topic removed there.
   */
  default void assertStaysEmpty() {
    assertNeverReceives(record -> true);
  }

  /** As {@link #assertStaysEmpty()}, for the records that match. */
  void assertNeverReceives(Predicate<? super StoredRecord> unwanted);

  /**
   * Returns a view of this topic whose records, waits and assertions include the records of aborted
   * and open transactions, as a {@code read_uncommitted} consumer sees them.
   */
  Topic includingUncommitted();

  /**
   * Adds {@code count} partitions to those that the topic has.
   *
   * @throws IllegalStateException if the topic does not exist
   */
  void addPartitions(int count);

  /**
   * Returns the node that the metadata names as a partition's leader. Embedded only.
   *
   * @throws IllegalStateException if the topic does not exist, or the partition has no leader
   */
  Node leader(int partition);

  /**
   * Hands a partition to another node, with no outage. Embedded only.
   *
   * @throws IllegalStateException unless that node is a running replica that is in sync
   */
  void moveLeader(int partition, int nodeId);

  /**
   * Compacts every partition now, leaving the last record of each key. Records from the start of an
   * open transaction on, and those younger than {@code min.compaction.lag.ms}, are left alone. As
   * in Kafka, a tombstone survives the first compaction that meets it, and goes in one that comes
   * at least {@code delete.retention.ms} later. Embedded only.
   *
   * <p>Records of aborted transactions and records with no key go. A transaction's marker goes as a
   * tombstone does, once its transaction has no records left. The last batch of each known producer
   * stays, empty if need be, as does the last batch that was compacted.
   *
   * @throws IllegalStateException if the topic does not exist, or its {@code cleanup.policy} does
   *     not include {@code compact}
   */
  void compact();
}
