package dev.embeddedbroker.internal.shared.handle;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable {@link StoredRecord}. It takes over the arrays that it is given. */
public final class RecordValue implements StoredRecord {
  private final PartitionId partition;
  private final long offset;
  private final long timestamp;
  private final byte @Nullable [] key;
  private final byte @Nullable [] value;
  private final List<StoredRecord.Header> headers;

  public RecordValue(
      PartitionId partition,
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<? extends StoredRecord.Header> headers) {
    this.partition = partition;
    this.offset = offset;
    this.timestamp = timestamp;
    this.key = key;
    this.value = value;
    this.headers = List.copyOf(headers);
  }

  @Override
  public String topic() {
    return partition.topic();
  }

  @Override
  public int partition() {
    return partition.partition();
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public long timestamp() {
    return timestamp;
  }

  @Override
  public byte @Nullable [] key() {
    return key == null ? null : key.clone();
  }

  @Override
  public byte @Nullable [] value() {
    return value == null ? null : value.clone();
  }

  @Override
  public List<StoredRecord.Header> headers() {
    return headers;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordValue that
        && partition.equals(that.partition)
        && offset == that.offset
        && timestamp == that.timestamp
        && Arrays.equals(key, that.key)
        && Arrays.equals(value, that.value)
        && headers.equals(that.headers);
  }

  @Override
  public int hashCode() {
    return 31 * partition.hashCode() + Long.hashCode(offset);
  }

  @Override
  public String toString() {
    return partition
        + "@"
        + offset
        + " "
        + keyAsString()
        + "="
        + valueAsString()
        + (headers.isEmpty() ? "" : " " + headers);
  }
}
