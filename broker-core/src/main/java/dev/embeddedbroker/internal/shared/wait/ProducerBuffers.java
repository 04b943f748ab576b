package dev.embeddedbroker.internal.shared.wait;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Which Java producers in this JVM hold records for a broker, which cannot itself see a record that
 * lingers or waits for a retry.
 *
 * <p>A producer's metrics tell, but JMX has room for one producer of each client id and does not
 * say whose broker it has. Where that leaves a doubt, the producer is read {@linkplain
 * ProducerInsides directly}.
 */
final class ProducerBuffers {
  private static final String THREAD = "kafka-producer-network-thread | ";

  private ProducerBuffers() {}

  static List<String> holding(Backlog.Producers broker) {
    Map<String, List<Thread>> threads =
        ClientThreads.all().stream()
            .filter(thread -> thread.getName().startsWith(THREAD))
            .collect(Collectors.groupingBy(thread -> thread.getName().substring(THREAD.length())));
    threads.keySet().removeIf(broker.isClient().negate());
    Set<String> holding = new TreeSet<>(broker.retrying());
    if (!threads.isEmpty()) {
      Map<String, ObjectName> beans = Beans.byClientId("kafka.producer:type=producer-metrics");
      threads.forEach(
          (id, senders) ->
              holds(broker, id, senders, beans.get(id))
                  .ifPresent(
                      holds -> {
                        if (holds) {
                          holding.add(id);
                        } else {
                          holding.remove(id);
                        }
                      }));
    }
    return List.copyOf(holding);
  }

  /** Nothing if it cannot be told. */
  private static Optional<Boolean> holds(
      Backlog.Producers broker, String id, List<Thread> senders, @Nullable ObjectName bean) {
    Optional<Boolean> published = bean == null ? Optional.empty() : byMetrics(bean);
    boolean beyondDoubt =
        senders.size() == 1
            && published.isPresent()
            && (!published.get() || broker.known().contains(id));
    return beyondDoubt ? published : ProducerInsides.anyHolds(senders, broker).or(() -> published);
  }

  private static Optional<Boolean> byMetrics(ObjectName bean) {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    try {
      return Optional.of(
          !server
              .getAttribute(bean, "buffer-available-bytes")
              .equals(server.getAttribute(bean, "buffer-total-bytes")));
    } catch (JMException startingOrClosed) {
      return Optional.of(false);
    }
  }
}
