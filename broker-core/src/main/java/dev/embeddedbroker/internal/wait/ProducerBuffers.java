package dev.embeddedbroker.internal.wait;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Which Java producers in this JVM hold records, by the metrics that each publishes. A broker
 * cannot see a record that lingers or waits for a retry.
 */
final class ProducerBuffers {
  private ProducerBuffers() {}

  /** For each of the chosen client ids that is a producer's, whether it holds any. */
  static Map<String, Boolean> of(Predicate<String> chosen) {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    Map<String, Boolean> holding = new TreeMap<>();
    for (ObjectName name : server.queryNames(pattern(), null)) {
      String id = name.getKeyProperty("client-id");
      String clientId = id.startsWith("\"") ? ObjectName.unquote(id) : id;
      if (chosen.test(clientId)) {
        holding.put(clientId, holdsRecords(server, name));
      }
    }
    return holding;
  }

  private static boolean holdsRecords(MBeanServer server, ObjectName name) {
    try {
      return !server
          .getAttribute(name, "buffer-available-bytes")
          .equals(server.getAttribute(name, "buffer-total-bytes"));
    } catch (JMException startingOrClosed) {
      return false;
    }
  }

  private static ObjectName pattern() {
    try {
      return new ObjectName("kafka.producer:type=producer-metrics,client-id=*");
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
