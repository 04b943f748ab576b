package dev.embeddedbroker.internal.shared.wait;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import javax.management.JMException;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerFactory;
import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.ObjectName;

/** The JMX beans in which Kafka's Java clients publish their metrics. */
final class Beans {
  private Beans() {}

  /** Asks without starting JMX, which takes longer than a broker does. */
  static boolean exist() {
    return !MBeanServerFactory.findMBeanServer(null).isEmpty();
  }

  /** JMX calls it on a client's thread, also when a framework has closed our class loader. */
  static void listen(Consumer<Notification> ear) {
    NotificationListener listener =
        (notification, unused) -> {
          try {
            ear.accept(notification);
          } catch (NoClassDefFoundError loaderIsClosed) {
            // No broker of that loader is left to care, and the client must not fail.
            return;
          }
        };
    try {
      ManagementFactory.getPlatformMBeanServer()
          .addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, listener, null, null);
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Takes a bean's name without its client id. */
  static Map<String, ObjectName> byClientId(String kind) {
    try {
      Map<String, ObjectName> names = new HashMap<>();
      ManagementFactory.getPlatformMBeanServer()
          .queryNames(new ObjectName(kind + ",client-id=*"), null)
          .forEach(name -> names.put(value(name, "client-id"), name));
      return names;
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }

  static String value(ObjectName name, String key) {
    String value = name.getKeyProperty(key);
    return value.startsWith("\"") ? ObjectName.unquote(value) : value;
  }
}
