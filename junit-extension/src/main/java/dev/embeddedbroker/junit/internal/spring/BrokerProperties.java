package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.kit.internal.shared.PropertyNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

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

  private static final String SOURCE = "embeddedBroker";
  // Boot reads names in the style of environment variables only from a source that is called so.
  private static final String VARIABLES = SOURCE + "-systemEnvironment";

  private BrokerProperties() {}

  static void addTo(ConfigurableApplicationContext context, Broker broker, String addressProperty) {
    ConfigurableEnvironment environment = context.getEnvironment();
    MutablePropertySources sources = environment.getPropertySources();
    sources.remove(SOURCE);
    sources.remove(VARIABLES);
    TestProperties test = new TestProperties(environment);
    Map<String, Object> properties = security(broker);
    properties.put(BOOTSTRAP_SERVERS, broker.bootstrapServers());
    if (addressProperty.equals(BOOTSTRAP_SERVERS) || !test.sets(BOOTSTRAP_SERVERS)) {
      properties.putAll(logins(environment, broker));
    }
    Map<String, Object> variables = new HashMap<>();
    for (PropertySource<?> source : sources) {
      for (String name : addressesIn(source, test, broker)) {
        Map<String, Object> overrides =
            source instanceof SystemEnvironmentPropertySource ? variables : properties;
        String address = PropertyNames.addressFor(name, broker).orElseThrow();
        overrides.put(name, address);
        overrides.put(name.replaceFirst("\\[\\d+]$", ""), address);
      }
    }
    properties.keySet().removeIf(test::sets);
    variables.keySet().removeIf(test::sets);
    properties.put(addressProperty, broker.bootstrapServers());
    properties.put("spring.embedded.kafka.brokers", broker.bootstrapServers());
    sources.addFirst(new SystemEnvironmentPropertySource(VARIABLES, variables));
    sources.addFirst(new MapPropertySource(SOURCE, properties));
  }

  /** Left alone, any of these could send a test to the application's real cluster. */
  private static List<String> addressesIn(
      PropertySource<?> source, TestProperties test, Broker broker) {
    if (TestProperties.holds(source) || !(source instanceof EnumerablePropertySource<?> listed)) {
      return List.of();
    }
    return Stream.of(listed.getPropertyNames())
        .filter(name -> PropertyNames.addressFor(name, broker).isPresent())
        .filter(name -> !refersToTheTest(String.valueOf(source.getProperty(name)), test))
        .toList();
  }

  private static boolean refersToTheTest(String value, TestProperties test) {
    Matcher placeholder = Pattern.compile("\\$\\{([^:}]+)(:[^}]*)?}").matcher(value.strip());
    return placeholder.matches() && test.sets(placeholder.group(1));
  }

  // Timers must not outrank the application's own, so ListenerContainers gives them.
  private static Map<String, Object> connection(Broker broker) {
    return new HashMap<>(TestHooks.of(broker).connectionConfig());
  }

  private static Map<String, Object> security(Broker broker) {
    Map<String, Object> properties = new HashMap<>();
    connection(broker)
        .forEach((name, value) -> properties.put(COMMON + "properties." + name, value));
    properties.remove(COMMON + "properties.bootstrap.servers");
    return properties;
  }

  /**
   * Boot lets a setting for one kind of client outrank the common one. Left alone, those of the
   * application would connect with the wrong protocol or login.
   */
  private static Map<String, Object> logins(ConfigurableEnvironment environment, Broker broker) {
    Map<String, Object> config = connection(broker);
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

  /** Also as a YAML list, and as a map key in brackets. */
  private static boolean isSet(ConfigurableEnvironment environment, String name) {
    return Stream.of(
            name, name + "[0]", name.replaceFirst("\\.properties\\.(.+)", ".properties[$1]"))
        .anyMatch(environment::containsProperty);
  }
}
