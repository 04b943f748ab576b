package dev.embeddedbroker.internal.shared.wait;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the clients in this JVM are doing while the broker hears nothing from them. */
final class ClientThreads {
  private static final Set<String> FLINK_WORK =
      Set.of("emitRecord", "processElement", "onProcessingTime", "onEventTime");

  private ClientThreads() {}

  static boolean anyInAssignmentCallback() {
    return any(frame -> frame.getMethodName().equals("onPartitionsAssigned"));
  }

  static boolean anyCreatingAConsumer() {
    return any(
        frame ->
            frame.getMethodName().equals("<init>")
                && frame.getClassName().matches(".*\\.Kafka(Consumer|ShareConsumer|Streams)"));
  }

  static boolean anyInFlinkOperator() {
    return any(
        frame ->
            frame.getClassName().startsWith("org.apache.flink.")
                && FLINK_WORK.contains(frame.getMethodName()));
  }

  /** The id from which those of threads that are made later count. */
  static long nextId() {
    return new Thread("unstarted").getId();
  }

  /** Whether there is a thread that could be an application's on its way to connect. */
  static boolean anyMayStartAClient(long firstId) {
    return all().stream()
        .filter(thread -> thread != Thread.currentThread())
        .anyMatch(
            thread ->
                thread.getId() >= firstId
                    ? !isKafkas(thread) && !thread.getName().startsWith("embedded-broker")
                    : isAtWorkForAll(thread));
  }

  // The JDK's shared threads are older than the broker, and may run a task of this test.
  private static boolean isAtWorkForAll(Thread thread) {
    String name = thread.getName();
    return name.contains("DelayScheduler") || name.contains("delayScheduler")
        ? thread.getState() != Thread.State.WAITING
        : name.startsWith("ForkJoinPool.commonPool") && !hasNoTask(thread);
  }

  /** Whether a client has started the thread for itself. */
  static boolean isKafkas(Thread thread) {
    return thread.getName().startsWith("kafka-")
        || thread.getName().startsWith("consumer_background_thread");
  }

  /** Whether the thread runs none but the JDK's code, as that of a pool does between tasks. */
  static boolean hasNoTask(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .allMatch(frame -> "java.base".equals(frame.getModuleName()));
  }

  /** Far cheaper than a look at their stacks. */
  static List<Thread> all() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount() + 16];
    return Arrays.asList(threads).subList(0, root.enumerate(threads));
  }

  private static boolean any(Predicate<StackTraceElement> wanted) {
    Map<Thread, StackTraceElement[]> stacks = new HashMap<>(Thread.getAllStackTraces());
    stacks.remove(Thread.currentThread());
    return stacks.values().stream().flatMap(Arrays::stream).anyMatch(wanted);
  }
}
