package dev.embeddedbroker.kit;

import dev.embeddedbroker.StoredRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record with its key and value decoded.
 *
 * @param key null if it has none
 * @param value null for a tombstone
 * @param stored its partition, offset, timestamp, headers and bytes
 */
public record TypedRecord<K extends @Nullable Object, V extends @Nullable Object>(
    K key, V value, StoredRecord stored) {
  @Override
  public String toString() {
    return stored.topic()
        + "-"
        + stored.partition()
        + "@"
        + stored.offset()
        + " "
        + key
        + "="
        + value
        + (stored.headers().isEmpty() ? "" : " " + stored.headers());
  }
}
