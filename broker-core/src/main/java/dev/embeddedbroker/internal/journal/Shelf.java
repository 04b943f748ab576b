package dev.embeddedbroker.internal.journal;

import java.util.ArrayDeque;
import java.util.Collection;

/** The latest entries of one kind, within a bound on the memory that they hold. */
final class Shelf {
  private static final long BYTES = 2 * 1024 * 1024;

  private final ArrayDeque<Entry> entries = new ArrayDeque<>();
  private long bytes;

  void add(Entry entry) {
    entries.add(entry);
    bytes += entry.weight;
    while (bytes > BYTES && entries.size() > 1) {
      bytes -= entries.remove().weight;
    }
  }

  Collection<Entry> entries() {
    return entries;
  }

  void clear() {
    entries.clear();
    bytes = 0;
  }
}
