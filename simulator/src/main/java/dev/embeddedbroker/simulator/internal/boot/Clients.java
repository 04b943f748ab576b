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
  private static final WeakTable<Boolean> STREAM_TASKS = new WeakTable<>();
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

  public static void streamTaskCreated(Object task) {
    Tasks.forked(task);
    STREAM_TASKS.put(task, true);
  }

  public static List<Object> producers() {
    return liveOf(PRODUCERS);
  }

  /** Closed ones are among them. */
  public static List<Object> streamTasks() {
    return liveOf(STREAM_TASKS);
  }

  private static List<Object> liveOf(WeakTable<Boolean> all) {
    List<Object> live = new ArrayList<>();
    for (Object each : all.keys()) {
      if (Instance.isAlive(Tasks.ownerOf(each))) {
        live.add(each);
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
