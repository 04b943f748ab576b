package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.fixture.FixtureWriter;
import dev.embeddedbroker.internal.shared.text.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Utils;

/** The calls of a {@link Topic} that mean the same on every target. */
public abstract class AbstractTopic implements Topic {
  private final Duration defaultTimeout;

  /** From when retention counts a record's age. Real Kafka always goes by the timestamp. */
  public enum Age {
    FROM_TIMESTAMP,
    FROM_STORING
  }

  protected AbstractTopic(Duration defaultTimeout) {
    this.defaultTimeout = defaultTimeout;
  }

  /** As {@link #records}, for a caller that has just let the application settle. */
  protected List<StoredRecord> recordsNow() {
    return records();
  }

  /** Offers each record once, until the matches have a result. */
  protected abstract List<StoredRecord> await(RecordMatches matches, Duration timeout);

  @Override
  public boolean exists() {
    return partitionCount() > 0;
  }

  @Override
  public List<StoredRecord> awaitRecords(int count) {
    return awaitRecords(count, defaultTimeout);
  }

  @Override
  public List<StoredRecord> awaitRecords(int count, Predicate<? super StoredRecord> matching) {
    return awaitRecords(count, matching, defaultTimeout);
  }

  @Override
  public List<StoredRecord> awaitRecords(
      int count, Predicate<? super StoredRecord> matching, Duration timeout) {
    return await(RecordMatches.atLeast(count, matching), timeout);
  }

  @Override
  public StoredRecord awaitRecord(Predicate<? super StoredRecord> matching) {
    return awaitRecord(matching, defaultTimeout);
  }

  @Override
  public StoredRecord awaitRecord(Predicate<? super StoredRecord> matching, Duration timeout) {
    return await(RecordMatches.first(matching), timeout).get(0);
  }

  @Override
  public <T> T awaitValue(BiFunction<String, byte[], T> decoder, Predicate<? super T> matching) {
    return awaitValue(decoder, matching, defaultTimeout);
  }

  /**
   * Stores all of the records or none, and returns the last.
   *
   * @param leastPartitions for a topic that does not exist yet
   * @param failureAt begins the message about the record with that index
   */
  protected abstract StoredRecord store(
      List<NewRecord> records, int leastPartitions, Age age, IntFunction<String> failureAt);

  @Override
  public StoredRecord send(NewRecord record) {
    return store(
        List.of(record),
        1,
        Age.FROM_TIMESTAMP,
        index -> "Cannot send to " + Words.quoted(name()) + ": ");
  }

  @Override
  public void load(Path file) {
    load(Fixture.read(file));
  }

  public void load(Fixture fixture) {
    if (!fixture.records().isEmpty()) {
      store(
          fixture.records(),
          1
              + fixture.records().stream()
                  .mapToInt(record -> record.partition().orElse(0))
                  .max()
                  .orElse(0),
          Age.FROM_STORING,
          fixture::failureAt);
    }
  }

  public static void loadAll(Broker broker, List<Map.Entry<String, Fixture>> fixtures) {
    for (Map.Entry<String, Fixture> each : fixtures) {
      ((AbstractTopic) broker.topic(each.getKey())).load(each.getValue());
    }
  }

  @Override
  public void save(Path file) {
    if (!exists()) {
      throw new IllegalStateException("Topic " + Words.quoted(name()) + " does not exist");
    }
    FixtureWriter.write(records(), file);
  }

  /**
   * As Kafka's Java producer chooses. It may send a record with no key anywhere, and one partition
   * keeps their order.
   */
  public static int partitionOf(NewRecord record, int partitions) {
    byte[] key = record.key();
    int chosen =
        record
            .partition()
            .orElse(key == null ? 0 : Utils.toPositive(Utils.murmur2(key)) % partitions);
    if (chosen >= partitions) {
      throw new IllegalArgumentException(
          "there is no partition " + chosen + ": the topic has " + partitions);
    }
    return chosen;
  }

  @Override
  public String toString() {
    return "Topic " + name();
  }
}
