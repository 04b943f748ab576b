package dev.embeddedbroker.kit.internal.shared;

import java.util.Locale;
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

  public static boolean isKafkaAddress(String name) {
    return ADDRESS.matcher(relaxed(name)).matches();
  }
}
