package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.kit.internal.shared.PropertyNames;
import java.util.HashMap;
import java.util.Map;

/** The properties that connect an application to a broker, and leave it the timers that it sets. */
final class ApplicationProperties {
  private ApplicationProperties() {}

  static Map<String, String> of(Broker broker, String prefix, Iterable<String> ownNames) {
    TestHooks hooks = TestHooks.of(broker);
    Map<String, Object> timers = new HashMap<>(hooks.shortTimers());
    Map<String, String> properties = new HashMap<>();
    for (String name : ownNames) {
      timers
          .keySet()
          .removeIf(timer -> PropertyNames.relaxed(name).endsWith(PropertyNames.relaxed(timer)));
      PropertyNames.addressFor(name, broker).ifPresent(address -> properties.put(name, address));
    }
    Map<String, Object> config = new HashMap<>(hooks.connectionConfig());
    config.putAll(timers);
    config.forEach((name, value) -> properties.putIfAbsent(prefix + name, value.toString()));
    return properties;
  }
}
