package dev.embeddedbroker.internal.wait;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** The calls of a {@link Topic} that mean the same on every target. */
public abstract class AbstractTopic implements Topic {
  private final Duration defaultTimeout;

  protected AbstractTopic(Duration defaultTimeout) {
    this.defaultTimeout = defaultTimeout;
  }

  /** Offers each record once, until the matches have a result. */
  protected abstract List<StoredRecord> await(RecordMatches matches, Duration timeout);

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

  @Override
  public String toString() {
    return "Topic " + name();
  }
}
