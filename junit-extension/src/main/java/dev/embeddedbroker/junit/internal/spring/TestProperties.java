package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.kit.internal.shared.PropertyNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.test.context.support.TestPropertySourceUtils;

/** The properties that a test itself sets, inline or dynamically, as against the application's. */
final class TestProperties {
  private static final List<String> SOURCES =
      List.of(
          TestPropertySourceUtils.INLINED_PROPERTIES_PROPERTY_SOURCE_NAME,
          "Dynamic Test Properties");

  private final Set<String> names = new HashSet<>();

  TestProperties(ConfigurableEnvironment environment) {
    for (String name : SOURCES) {
      if (environment.getPropertySources().get(name)
          instanceof EnumerablePropertySource<?> source) {
        Stream.of(source.getPropertyNames()).map(PropertyNames::relaxed).forEach(names::add);
      }
    }
  }

  static boolean holds(PropertySource<?> source) {
    return SOURCES.contains(source.getName());
  }

  boolean sets(String name) {
    return names.contains(PropertyNames.relaxed(name));
  }

  boolean setsAnyEndingIn(String part, String ending) {
    return names.stream()
        .anyMatch(name -> name.contains(part) && name.endsWith(PropertyNames.relaxed(ending)));
  }
}
