package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.test.context.support.TestPropertySourceUtils;

/** Tells one context's Environment how to reach its broker, under Spring Boot's names. */
public final class BrokerProperties {
  public static final String BOOTSTRAP_SERVERS = "spring.kafka.bootstrap-servers";

  private static final String COMMON = "spring.kafka.";
  private static final List<String> PREFIXES =
      List.of(
          COMMON,
          COMMON + "admin.",
          COMMON + "consumer.",
          COMMON + "producer.",
          COMMON + "streams.");

  private BrokerProperties() {}

  static void addTo(ConfigurableApplicationContext context, Broker broker, String addressProperty) {
    ConfigurableEnvironment environment = context.getEnvironment();
    MutablePropertySources sources = environment.getPropertySources();

    Map<String, Object> clients = security(broker);
    if (addressProperty.equals(BOOTSTRAP_SERVERS)) {
      clients.putAll(overrides(environment, broker));
    }
    // A test's own properties may log the application in as another user.
    String inlined = TestPropertySourceUtils.INLINED_PROPERTIES_PROPERTY_SOURCE_NAME;
    MapPropertySource clientSource = new MapPropertySource("embeddedBrokerClients", clients);
    if (sources.contains(inlined)) {
      sources.addAfter(inlined, clientSource);
    } else {
      sources.addFirst(clientSource);
    }

    Map<String, Object> address = new HashMap<>();
    address.put(addressProperty, broker.bootstrapServers());
    address.put("spring.embedded.kafka.brokers", broker.bootstrapServers());
    sources.addFirst(new MapPropertySource("embeddedBroker", address));

    // This late, so that it also ranks below what @PropertySource adds.
    context.addBeanFactoryPostProcessor(beans -> addDefaults(environment));
  }

  private static Map<String, Object> security(Broker broker) {
    Map<String, Object> properties = new HashMap<>();
    broker
        .clientConfig()
        .forEach((name, value) -> properties.put(COMMON + "properties." + name, value));
    properties.remove(COMMON + "properties.bootstrap.servers");
    return properties;
  }

  /**
   * Boot lets a setting for one kind of client outrank the common one. Left alone, those of the
   * application would send a test to the application's real cluster, or with the wrong protocol.
   */
  private static Map<String, Object> overrides(ConfigurableEnvironment environment, Broker broker) {
    Map<String, Object> config = new HashMap<>(broker.clientConfig());
    Object protocol = config.computeIfAbsent("security.protocol", name -> "PLAINTEXT");
    Map<String, Object> properties = new HashMap<>();
    for (String prefix : PREFIXES) {
      properties.put(prefix + "bootstrap-servers", broker.bootstrapServers());
      properties.put(prefix + "security.protocol", protocol);
      config.forEach((name, value) -> properties.put(prefix + "properties." + name, value));
    }
    properties.keySet().removeIf(name -> !isSet(environment, name));
    return properties;
  }

  private static void addDefaults(ConfigurableEnvironment environment) {
    if (!isSet(environment, COMMON + "properties.auto.offset.reset")) {
      environment
          .getPropertySources()
          .addLast(
              new MapPropertySource(
                  "embeddedBrokerDefaults",
                  Map.of(COMMON + "consumer.auto-offset-reset", "earliest")));
    }
  }

  /** Also as a YAML list, and as a map key in brackets. */
  private static boolean isSet(ConfigurableEnvironment environment, String name) {
    return Stream.of(
            name, name + "[0]", name.replaceFirst("\\.properties\\.(.+)", ".properties[$1]"))
        .anyMatch(environment::containsProperty);
  }
}
