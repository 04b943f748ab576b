package dev.embeddedbroker.internal.log;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where in a log each leader epoch began (KIP-101). */
public final class LeaderEpochs {
  private final TreeMap<Integer, Long> startByEpoch = new TreeMap<>();
  private int latest = -1;

  /** An epoch in which nothing was written gives way to the next. */
  void begin(int epoch, long offset) {
    if (epoch > latest) {
      startByEpoch.remove(latest, offset);
      startByEpoch.put(epoch, offset);
      latest = epoch;
    }
  }

  void forgetBefore(long offset) {
    int epoch = at(offset);
    if (epoch >= 0) {
      startByEpoch.headMap(epoch).clear();
      startByEpoch.put(epoch, offset);
    }
  }

  /** The epoch in which the offset was, or will be, written; -1 if that is not known. */
  public int at(long offset) {
    int found = -1;
    for (Map.Entry<Integer, Long> entry : startByEpoch.entrySet()) {
      if (entry.getValue() > offset) {
        break;
      }
      found = entry.getKey();
    }
    return found;
  }

  /** Where the newest epoch up to this one ended; null for no epoch (-1) or a future one. */
  public @Nullable End endOf(int epoch, long logEndOffset) {
    if (epoch == latest) {
      return new End(epoch, logEndOffset);
    }
    Map.Entry<Integer, Long> next = epoch == -1 ? null : startByEpoch.higherEntry(epoch);
    return next == null
        ? null
        : new End(Objects.requireNonNullElse(startByEpoch.floorKey(epoch), epoch), next.getValue());
  }

  /** An epoch, and the offset after its last record. */
  public record End(int epoch, long offset) {}
}
