package dev.embeddedbroker.simulator.internal.boot;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A map by identity that keeps no key alive, and calls none of its methods. */
public final class WeakTable<V> {
  private static final int FEWEST_TO_SWEEP = 64;

  private final Map<Key, V> entries = new ConcurrentHashMap<>();
  private volatile int sweepAt = FEWEST_TO_SWEEP;

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object key) {
      super(key);
      hash = System.identityHashCode(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object key = get();
      return this == other || (key != null && other instanceof Key that && key == that.get());
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  public void put(Object key, V value) {
    entries.put(new Key(key), value);
    // A reference queue would take one of the locks that we watch.
    if (entries.size() > sweepAt) {
      sweepAt = Math.max(FEWEST_TO_SWEEP, 2 * keys().size());
    }
  }

  public @Nullable V get(Object key) {
    return entries.isEmpty() ? null : entries.get(new Key(key));
  }

  public void remove(Object key) {
    if (!entries.isEmpty()) {
      entries.remove(new Key(key));
    }
  }

  public List<Object> keys() {
    List<Object> keys = new ArrayList<>();
    for (Iterator<Key> all = entries.keySet().iterator(); all.hasNext(); ) {
      Object key = all.next().get();
      if (key == null) {
        all.remove();
      } else {
        keys.add(key);
      }
    }
    return keys;
  }
}
