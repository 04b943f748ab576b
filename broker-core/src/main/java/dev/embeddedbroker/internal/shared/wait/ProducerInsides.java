package dev.embeddedbroker.internal.shared.wait;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;

/**
 * Reads a Java producer through its network thread, which is the only way to one that the test did
 * not hand over. The producer's classes are the user's and not our relocated ones, so all of it is
 * reflection.
 */
final class ProducerInsides {
  private ProducerInsides() {}

  /** Nothing if the JVM or the client's version does not let us see. */
  static Optional<Boolean> anyHolds(List<Thread> networkThreads, Backlog.Producers broker) {
    try {
      for (Thread thread : networkThreads) {
        Optional<Object> sender = taskOf(thread);
        if (sender.isPresent()
            && (boolean) call(field(sender.get(), "accumulator"), "hasIncomplete")
            && sendsTo(broker, call(field(sender.get(), "metadata"), "fetch"))) {
          return Optional.of(true);
        }
      }
      return Optional.of(false);
    } catch (ReflectiveOperationException | RuntimeException hidden) {
      return Optional.empty();
    }
  }

  private static boolean sendsTo(Backlog.Producers broker, Object cluster)
      throws ReflectiveOperationException {
    for (Object node : (List<?>) call(cluster, "nodes")) {
      if (broker.gonePorts().contains((Integer) call(node, "port"))) {
        return false;
      }
    }
    // A producer that has lost every node starts anew from its bootstrap address, and forgets whose
    // it was.
    Object clusterId = call(call(cluster, "clusterResource"), "clusterId");
    return clusterId == null || broker.clusterId().equals(clusterId);
  }

  /** Nothing once the thread has ended. */
  private static Optional<Object> taskOf(Thread thread) throws ReflectiveOperationException {
    if (Runtime.version().feature() < 19) {
      return closedField(thread, Thread.class.getDeclaredField("target"));
    }
    Field holder = Thread.class.getDeclaredField("holder");
    return closedField(
        closedField(thread, holder).orElseThrow(), holder.getType().getDeclaredField("task"));
  }

  // java.base opens Thread to no other reflection.
  private static Optional<Object> closedField(Object owner, Field field)
      throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(unsafe, field);
    return Optional.ofNullable(
        type.getMethod("getObject", Object.class, long.class).invoke(unsafe, owner, offset));
  }

  static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  private static Object call(Object owner, String method) throws ReflectiveOperationException {
    return owner.getClass().getMethod(method).invoke(owner);
  }
}
