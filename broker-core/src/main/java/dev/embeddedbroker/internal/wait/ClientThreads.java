package dev.embeddedbroker.internal.wait;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** What the clients in this JVM are doing while the broker hears nothing from them. */
final class ClientThreads {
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

  private static boolean any(Predicate<StackTraceElement> wanted) {
    Map<Thread, StackTraceElement[]> stacks = new HashMap<>(Thread.getAllStackTraces());
    stacks.remove(Thread.currentThread());
    return stacks.values().stream().flatMap(Arrays::stream).anyMatch(wanted);
  }
}
