package dev.embeddedbroker;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A record for {@link Topic#send(NewRecord)}. It is immutable, and text is stored as UTF-8.
 *
 * <pre>{@code
 * topic.send(NewRecord.of("42", "tea").withHeader("source", "shop").withPartition(1));
 * }</pre>
 */
public final class NewRecord {
  private static final int UNSET = -1;

  private final byte @Nullable [] key;
  private final byte @Nullable [] value;
  private final @Nullable Link lastHeader;
  private final int partition;
  private final long timestamp;

  private NewRecord(
      byte @Nullable [] key,
      byte @Nullable [] value,
      @Nullable Link lastHeader,
      int partition,
      long timestamp) {
    this.key = key;
    this.value = value;
    this.lastHeader = lastHeader;
    this.partition = partition;
    this.timestamp = timestamp;
  }

  /** Returns a record of text. */
  public static NewRecord of(@Nullable String key, @Nullable String value) {
    return of(bytes(key), bytes(value));
  }

  /** Returns a record of bytes. */
  public static NewRecord of(byte @Nullable [] key, byte @Nullable [] value) {
    return new NewRecord(copy(key), copy(value), null, UNSET, UNSET);
  }

  /** Returns a record with no value, which deletes its key from a compacted topic. */
  public static NewRecord tombstone(String key) {
    return of(Objects.requireNonNull(key, "The key of a tombstone"), null);
  }

  /** Adds a header of text after those that the record has. */
  public NewRecord withHeader(String name, String text) {
    return withHeader(name, bytes(text));
  }

  /** Adds a header after those that the record has. */
  public NewRecord withHeader(String name, byte @Nullable [] bytes) {
    return new NewRecord(
        key,
        value,
        new Link(Objects.requireNonNull(name, "The name of a header"), copy(bytes), lastHeader),
        partition,
        timestamp);
  }

  /** Sets the partition, in place of the one that the key would choose. */
  public NewRecord withPartition(int number) {
    if (number < 0) {
      throw new IllegalArgumentException(
          "Partitions count from 0, so there is no partition " + number);
    }
    return new NewRecord(key, value, lastHeader, number, timestamp);
  }

  /** Sets the timestamp, in milliseconds since the epoch, in place of the broker's time. */
  public NewRecord withTimestamp(long millis) {
    if (millis < 0) {
      throw new IllegalArgumentException("A timestamp cannot be negative: " + millis);
    }
    return new NewRecord(key, value, lastHeader, partition, millis);
  }

  /** Returns a copy of the key, or null if there is none. */
  public byte @Nullable [] key() {
    return copy(key);
  }

  /** Returns a copy of the value, or null for a tombstone. */
  public byte @Nullable [] value() {
    return copy(value);
  }

  /** Returns the headers in the order that they were added. */
  public List<StoredRecord.Header> headers() {
    ArrayDeque<StoredRecord.Header> headers = new ArrayDeque<>();
    for (Link link = lastHeader; link != null; link = link.before) {
      headers.addFirst(link);
    }
    return List.copyOf(headers);
  }

  /** Returns the partition, if one was set. */
  public OptionalInt partition() {
    return partition == UNSET ? OptionalInt.empty() : OptionalInt.of(partition);
  }

  /** Returns the timestamp, if one was set. */
  public OptionalLong timestamp() {
    return timestamp == UNSET ? OptionalLong.empty() : OptionalLong.of(timestamp);
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
  }

  private static byte @Nullable [] copy(byte @Nullable [] bytes) {
    return bytes == null ? null : bytes.clone();
  }

  /** A chain, so that adding a header copies none. */
  private static final class Link implements StoredRecord.Header {
    private final String name;
    private final byte @Nullable [] bytes;
    private final @Nullable Link before;

    Link(String name, byte @Nullable [] bytes, @Nullable Link before) {
      this.name = name;
      this.bytes = bytes;
      this.before = before;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public byte @Nullable [] value() {
      return copy(bytes);
    }
  }
}
