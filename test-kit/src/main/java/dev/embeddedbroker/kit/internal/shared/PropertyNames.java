package dev.embeddedbroker.kit.internal.shared;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The names of an application's properties, in whichever spelling its framework allows. */
public final class PropertyNames {
  // It covers Spring Boot, Spring Cloud Stream, Quarkus, Micronaut and most properties of
  // applications.
  private static final Pattern ADDRESS = Pattern.compile(".*(bootstrapservers?|kafka.*brokers)");

  private PropertyNames() {}

  /** One spelling for all that stand for the same name, and for the elements of a list. */
  public static String relaxed(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceFirst("(\\[\\d+]|_\\d+_?)$", "")
        .replaceAll("[^a-z0-9]", "");
  }

  private static boolean isKafkaAddress(String name) {
    return ADDRESS.matcher(relaxed(name)).matches();
  }

  /** Confluent's name, as Spring, Spring Cloud Stream, Quarkus and Micronaut nest it. */
  private static boolean isRegistryAddress(String name) {
    return relaxed(name).matches(".*schemaregistry(url|clientendpoint)");
  }

  /** The address that should replace the application's own under this name, if there is one. */
  public static Optional<String> addressFor(String name, Broker broker) {
    return isKafkaAddress(name)
        ? Optional.of(broker.bootstrapServers())
        : isRegistryAddress(name)
            ? Optional.ofNullable((String) broker.clientConfig().get(RegistryHost.URL_CONFIG))
            : Optional.empty();
  }
}
