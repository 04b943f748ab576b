package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.internal.shared.text.Words;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Names one record.
 *
 * @param offset -1 for a record whose write the broker did not store
 * @param key as UTF-8 text, cut short; null if the record has none
 */
public record RecordRef(String topic, int partition, long offset, @Nullable String key)
    implements Serializable {
  @Override
  public String toString() {
    return Words.plain(topic)
        + "-"
        + partition
        + (offset < 0 ? "" : "@" + offset)
        + (key == null ? "" : " (key " + Words.plain(key) + ")");
  }
}
