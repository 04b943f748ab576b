package dev.embeddedbroker.simulator.internal.boot;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The Kafka clients in this JVM, but for those of instances that have stopped. */
public final class Clients {
  private static final WeakTable<Boolean> PRODUCERS = new WeakTable<>();
  private static final WeakTable<WeakReference<Thread>> CONSUMERS = new WeakTable<>();
  private static final Thread ENDED = new Thread("a thread that has ended");

  private Clients() {}

  public static void producerCreated(Object producer) {
    Tasks.forked(producer);
    PRODUCERS.put(producer, true);
  }

  public static void consumerUsed(Object consumer) {
    WeakReference<Thread> last = CONSUMERS.get(consumer);
    if (last == null || last.get() != Thread.currentThread()) {
      Tasks.forked(consumer);
      CONSUMERS.put(consumer, new WeakReference<>(Thread.currentThread()));
    }
  }

  public static List<Object> producers() {
    List<Object> live = new ArrayList<>();
    for (Object producer : PRODUCERS.keys()) {
      if (Instance.isAlive(Tasks.ownerOf(producer))) {
        live.add(producer);
      }
    }
    return live;
  }

  /** Each consumer, with the thread that used it last. */
  public static Map<Object, Thread> consumers() {
    Map<Object, Thread> live = new IdentityHashMap<>();
    for (Object consumer : CONSUMERS.keys()) {
      WeakReference<Thread> user = CONSUMERS.get(consumer);
      if (user != null && Instance.isAlive(Tasks.ownerOf(consumer))) {
        live.put(consumer, Objects.requireNonNullElse(user.get(), ENDED));
      }
    }
    return live;
  }
}
