package dev.embeddedbroker.internal.shared.wait;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import javax.management.MBeanServerNotification;
import javax.management.Notification;
import javax.management.ObjectName;

/**
 * Which threads poll the Java consumers of this JVM. To a broker, a consumer that is at work on a
 * record looks the same as one that the test has stopped polling. But a consumer registers metrics
 * as it connects to a node and as it first returns a partition's records, and JMX tells its
 * listeners of that on the registering thread.
 */
public final class PollingThreads {
  private static final AtomicBoolean WATCHING = new AtomicBoolean();
  private static final Map<String, Map<Long, WeakReference<Thread>>> BY_CLIENT_ID =
      new ConcurrentHashMap<>();
  private static final Map<String, Long> MAKERS = new ConcurrentHashMap<>();
  private static final Map<String, Set<ThreadStack.Task>> TASKS = new ConcurrentHashMap<>();
  private static final Set<HandedOnWork> BEFORE_FIRST_FETCH =
      Collections.newSetFromMap(new WeakHashMap<>());

  private PollingThreads() {}

  /** Begins, if a client in this JVM has begun to use JMX. */
  public static void watch() {
    if (!WATCHING.get() && Beans.exist() && WATCHING.compareAndSet(false, true)) {
      Beans.listen(PollingThreads::note);
    }
  }

  /** None, if the consumer is elsewhere, has no metrics, or has not been seen to be polled. */
  static List<Thread> of(String clientId) {
    return BY_CLIENT_ID.getOrDefault(clientId, Map.of()).values().stream()
        // One that has ended and was collected is as good as any thread that does not run.
        .map(thread -> Objects.requireNonNullElseGet(thread.get(), () -> new Thread("ended")))
        .toList();
  }

  /** The threads that poll any of these consumers, but for the caller. */
  static List<Thread> others(Predicate<String> clientIds) {
    return BY_CLIENT_ID.keySet().stream()
        .filter(clientIds)
        .flatMap(clientId -> of(clientId).stream())
        .filter(thread -> thread.isAlive() && thread != Thread.currentThread())
        .toList();
  }

  /** Whether this task of a shared pool has polled a consumer that is still open. */
  static boolean hasPolled(ThreadStack.Task task) {
    return TASKS.values().stream().anyMatch(tasks -> tasks.contains(task));
  }

  static void tellOfFirstFetch(HandedOnWork work) {
    synchronized (BEFORE_FIRST_FETCH) {
      BEFORE_FIRST_FETCH.add(work);
    }
  }

  /**
   * Whether no thread was seen to poll the consumer, as with every share consumer, and no other
   * thread was seen to make it.
   */
  static boolean isKnownOnlyToCaller(String clientId) {
    long caller = Thread.currentThread().getId();
    return of(clientId).isEmpty()
        && MAKERS.getOrDefault(clientId, caller) == caller
        && publishesMetrics(clientId);
  }

  static boolean publishesMetrics(String clientId) {
    return Beans.byClientId("kafka.consumer:type=consumer-metrics").containsKey(clientId);
  }

  private static void note(Notification notification) {
    if (!(notification instanceof MBeanServerNotification change)
        || !change.getMBeanName().getDomain().equals("kafka.consumer")) {
      return;
    }
    ObjectName name = change.getMBeanName();
    String type = name.getKeyProperty("type");
    boolean added = change.getType().equals(MBeanServerNotification.REGISTRATION_NOTIFICATION);
    Thread thread = Thread.currentThread();
    if (!added && "app-info".equals(type) && name.getKeyProperty("id") != null) {
      BY_CLIENT_ID.remove(Beans.value(name, "id"));
      MAKERS.remove(Beans.value(name, "id"));
      TASKS.remove(Beans.value(name, "id"));
    } else if ("app-info".equals(type) && name.getKeyProperty("id") != null) {
      MAKERS.put(Beans.value(name, "id"), thread.getId());
    } else if (added
        && ("consumer-node-metrics".equals(type) || name.getKeyProperty("partition") != null)
        && name.getKeyProperty("client-id") != null
        && !ClientThreads.isKafkas(thread)) {
      notePoll(Beans.value(name, "client-id"), thread);
    }
    if (added && name.getKeyProperty("partition") != null) {
      synchronized (BEFORE_FIRST_FETCH) {
        BEFORE_FIRST_FETCH.forEach(HandedOnWork::delivering);
        BEFORE_FIRST_FETCH.clear();
      }
    }
  }

  private static void notePoll(String clientId, Thread thread) {
    BY_CLIENT_ID
        .computeIfAbsent(clientId, id -> new ConcurrentHashMap<>())
        .putIfAbsent(thread.getId(), new WeakReference<>(thread));
    if (SharedPools.has(thread)) {
      TASKS
          .computeIfAbsent(clientId, id -> ConcurrentHashMap.newKeySet())
          .add(ThreadStack.ofCaller().task());
    }
  }
}
