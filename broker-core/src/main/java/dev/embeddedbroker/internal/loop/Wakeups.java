package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.CallListener;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/**
 * Wakes a wait only for what it waits on, so that a write costs the same however many are pending.
 * The rarer changes are found by a wait's own regular look.
 */
public final class Wakeups implements ClusterListener, CallListener {
  /** A subject is one of these, or the name of a topic. */
  public static final Object ANYTHING = new Object();

  public static final Object ALL_BUT_WRITES = new Object();

  private final Map<Object, CountDownLatch> next = new ConcurrentHashMap<>();
  private final Set<String> written = new HashSet<>();
  private boolean producing;

  CountDownLatch next(Object subject) {
    CountDownLatch fresh = new CountDownLatch(1);
    return Objects.requireNonNullElse(next.putIfAbsent(subject, fresh), fresh);
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    watermarkReleased(partition);
  }

  @Override
  public void watermarkReleased(Partition partition) {
    if (next.containsKey(partition.topic().name())) {
      written.add(partition.topic().name());
    }
  }

  @Override
  public void arrived(Call<?, ?> call) {
    producing = call.api() == Api.PRODUCE;
  }

  /** Call it on the broker's thread, once a change is complete. */
  void changed() {
    wake(ANYTHING);
    if (!producing) {
      wake(ALL_BUT_WRITES);
    }
    producing = false;
    for (String topic : written) {
      wake(topic);
    }
    written.clear();
  }

  private void wake(Object subject) {
    CountDownLatch waiting = next.remove(subject);
    if (waiting != null) {
      waiting.countDown();
    }
  }
}
